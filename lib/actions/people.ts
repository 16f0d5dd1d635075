"use server";

import { inviteMember } from "@/lib/services/people/invite-member";
import { revokeInvitation } from "@/lib/services/people/revoke-invitation";
import { action } from "./action";

export const inviteMemberAction = action(inviteMember);
export const revokeInvitationAction = action(revokeInvitation);
