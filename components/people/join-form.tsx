"use client";

import type { z } from "zod";
import { acceptInvitationAction, acceptInvitationAsSelfAction } from "@/lib/actions/accounts";
import { unwrap } from "@/lib/core/errors";
import { newAccount } from "@/lib/core/people/schema";
import { consolePaths } from "@/lib/core/web/paths";
import { unreachable } from "../data/use-action";
import { useOnce } from "../data/use-once";
import { Button } from "../ui/button";
import { ErrorCallout } from "../ui/callout";
import { CredentialsForm, SubmitButton, useSchemaForm } from "../ui/form";
import { FormError } from "../ui/form-fields";
import { AccountFields } from "./account-fields";
import { signInTo, signOutTo } from "./sign-in";

export function JoinForm({ token }: { token: string }) {
  const form = useSchemaForm(newAccount, {});

  async function submit(account: z.output<typeof newAccount>) {
    unwrap(await acceptInvitationAction(token, account).catch(unreachable));
    await signInTo("/", { email: account.email, password: account.password });
  }

  return (
    <CredentialsForm form={form} onSubmit={submit}>
      <AccountFields />
      <FormError />
      <SubmitButton>Join</SubmitButton>
    </CredentialsForm>
  );
}

/** Accepts an invitation for someone who is already signed in. */
export function JoinButton({ token, email }: { token: string; email: string }) {
  const join = useOnce({
    mutationFn: async () => unwrap(await acceptInvitationAsSelfAction(token).catch(unreachable)),
    onSuccess: ({ place }) => window.location.assign(consolePaths(place).home),
  });

  return (
    <>
      <p className="text-center wrap-anywhere text-muted">You are signed in as {email}.</p>
      <ErrorCallout error={join.error} />
      <Button variant="primary" busy={join.isPending || join.isSuccess} onClick={() => join.mutate()}>
        Join
      </Button>
      <Button variant="ghost" onClick={() => signOutTo(window.location.href)}>
        Use another account
      </Button>
    </>
  );
}
