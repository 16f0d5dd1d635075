import { AuthFrame, InvalidLink } from "@/components/people/auth-frame";
import { JoinButton, JoinForm } from "@/components/people/join-form";
import { SingleSignOn } from "@/components/people/single-sign-on";
import { TextLink } from "@/components/ui/link";
import { findInvitation } from "@/lib/services/people/accept-invitation";
import { findAccount } from "@/lib/services/people/account";
import { sessionUserId } from "@/lib/services/people/session";
import { singleSignOnName } from "@/lib/services/people/single-sign-on";

export default async function Invite({ searchParams }: { searchParams: Promise<{ token?: string }> }) {
  const token = String((await searchParams).token);
  const invitation = await findInvitation(token);
  if (!invitation) return <InvalidLink />;

  const userId = await sessionUserId();
  const here = `/invite?token=${token}`;
  return (
    <AuthFrame
      title={`Join ${invitation.orgName}`}
      lead={`You are invited to the team ${invitation.teamName}, with the role of ${invitation.role}.`}
    >
      {userId ? (
        <JoinButton token={token} email={(await findAccount(userId)).email} />
      ) : (
        <>
          <SingleSignOn name={singleSignOnName()} next={here} />
          <JoinForm token={token} />
          <p className="text-center text-muted">
            Have an account already?{" "}
            <TextLink href={`/login?next=${encodeURIComponent(here)}`}>Sign in</TextLink>
          </p>
        </>
      )}
    </AuthFrame>
  );
}
