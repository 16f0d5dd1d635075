"use server";

import { acceptInvitation, acceptInvitationAs } from "@/lib/services/people/accept-invitation";
import { changePassword } from "@/lib/services/people/account";
import { completeSetup } from "@/lib/services/people/complete-setup";
import { resetPassword } from "@/lib/services/people/reset-password";
import { signedInUserId } from "@/lib/services/people/session";
import { toResult } from "@/lib/services/to-result";

// These actions have no team yet. Each is authorized by a one-time link or by the session.

export async function completeSetupAction(...input: Parameters<typeof completeSetup>) {
  return toResult(() => completeSetup(...input));
}

export async function acceptInvitationAction(...input: Parameters<typeof acceptInvitation>) {
  return toResult(() => acceptInvitation(...input));
}

export async function acceptInvitationAsSelfAction(token: string) {
  return toResult(async () => acceptInvitationAs(await signedInUserId(), token));
}

export async function resetPasswordAction(...input: Parameters<typeof resetPassword>) {
  return toResult(() => resetPassword(...input));
}

export async function changePasswordAction(input: Parameters<typeof changePassword>[1]) {
  return toResult(async () => changePassword(await signedInUserId(), input));
}
