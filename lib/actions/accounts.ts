"use server";

import { acceptInvitation } from "@/lib/services/people/accept-invitation";
import { completeSetup } from "@/lib/services/people/complete-setup";
import { settle } from "@/lib/services/settle";

// Nobody is signed in yet. Each of these takes a one-time link as its authority.

export async function completeSetupAction(...input: Parameters<typeof completeSetup>) {
  return settle(() => completeSetup(...input));
}

export async function acceptInvitationAction(...input: Parameters<typeof acceptInvitation>) {
  return settle(() => acceptInvitation(...input));
}
