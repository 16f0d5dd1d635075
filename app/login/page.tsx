import { AuthFrame } from "@/components/people/auth-frame";
import { LoginForm } from "@/components/people/login-form";
import { SingleSignOn } from "@/components/people/single-sign-on";
import { Callout } from "@/components/ui/callout";
import { describeRefusal } from "@/lib/core/people/sign-in";
import { findAccount } from "@/lib/services/people/account";
import { findViewers } from "@/lib/services/people/find-viewer";
import { sessionUserId } from "@/lib/services/people/session";
import { needsSetup } from "@/lib/services/people/setup-link";
import { singleSignOnName } from "@/lib/services/people/single-sign-on";

export default async function Login({
  searchParams,
}: {
  searchParams: Promise<{ next?: string; error?: string }>;
}) {
  if (await needsSetup()) {
    return (
      <AuthFrame
        title="Assay has no admin yet"
        lead="Open the one-time link that Assay printed in the terminal when it started."
      />
    );
  }

  const { next = "/", error } = await searchParams;
  const userId = await sessionUserId();
  const alone = userId && (await findViewers(userId)).length === 0 && (await findAccount(userId));
  return (
    <AuthFrame title="Sign in to Assay">
      {error && <Callout tone="bad">{describeRefusal(error)}</Callout>}
      {alone && (
        <Callout>
          You are signed in as {alone.email}, but are in no team. Ask an admin for an invitation link.
        </Callout>
      )}
      <SingleSignOn name={singleSignOnName()} next={String(next)} />
      <LoginForm next={String(next)} />
      <p className="text-center text-xs text-muted">
        Forgotten your password? An admin can give you a link to reset it.
      </p>
    </AuthFrame>
  );
}
