import { Entrance } from "@/components/people/entrance";
import { JoinForm } from "@/components/people/join-form";
import { ButtonLink } from "@/components/ui/button";
import { findInvitation } from "@/lib/services/people/accept-invitation";

export default async function Invite({ searchParams }: { searchParams: Promise<{ token?: string }> }) {
  const token = String((await searchParams).token);
  const invitation = await findInvitation(token);

  if (!invitation) {
    return (
      <Entrance
        title="This link does not work"
        lead="It has been used, has expired or was revoked. Ask an admin for a new one."
      >
        <ButtonLink href="/login">Sign in</ButtonLink>
      </Entrance>
    );
  }
  return (
    <Entrance
      title={`Join ${invitation.orgName}`}
      lead={`You are invited to Assay, with the role of ${invitation.role}.`}
    >
      <JoinForm token={token} />
    </Entrance>
  );
}
