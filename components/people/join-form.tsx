"use client";

import type { z } from "zod";
import { acceptInvitationAction } from "@/lib/actions/accounts";
import { unwrap } from "@/lib/core/errors";
import { newAccount } from "@/lib/core/schemas/people";
import { unreachable } from "../data/use-action";
import { Button } from "../ui/button";
import { Form, FormError, useSchemaForm } from "../ui/form";
import { AccountFields } from "./account-fields";
import { signInTo } from "./sign-in";

export function JoinForm({ token }: { token: string }) {
  const form = useSchemaForm(newAccount, {});

  async function submit(account: z.output<typeof newAccount>) {
    unwrap(await acceptInvitationAction(token, account).catch(unreachable));
    await signInTo("/", { email: account.email, password: account.password });
  }

  return (
    <Form form={form} onSubmit={submit}>
      <AccountFields />
      <FormError />
      <Button type="submit" variant="primary" busy={form.formState.isSubmitting}>
        Join
      </Button>
    </Form>
  );
}
