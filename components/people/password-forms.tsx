"use client";

import { useRouter } from "next/navigation";
import { toast } from "sonner";
import type { z } from "zod";
import { changePasswordAction, resetPasswordAction } from "@/lib/actions/accounts";
import { unwrap } from "@/lib/core/errors";
import { passwordChange, passwordChoice } from "@/lib/core/people/schema";
import { unreachable } from "../data/use-action";
import { Panel } from "../ui/card";
import { CredentialsForm, SubmitButton, useSchemaForm } from "../ui/form";
import { FormError, TextField } from "../ui/form-fields";
import { NewPasswordField } from "./account-fields";
import { signInTo, startSession } from "./sign-in";

export function PasswordForm({ email, hasPassword }: { email: string; hasPassword: boolean }) {
  const form = useSchemaForm(passwordChange, { current: "", password: "" });
  const router = useRouter();

  async function submit(input: z.output<typeof passwordChange>) {
    unwrap(await changePasswordAction(input).catch(unreachable));
    // Changing the password has ended every session, including this one.
    await startSession({ email, password: input.password });
    form.reset();
    toast("Password changed. Everywhere else, you are signed out.");
    router.refresh();
  }

  return (
    <div className="max-w-md">
      <CredentialsForm form={form} onSubmit={submit}>
        <Panel
          title="Password"
          hint={!hasPassword && "You use single sign-on. A password is a second way in."}
        >
          {hasPassword && (
            <TextField
              name="current"
              label="Current password"
              type="password"
              autoComplete="current-password"
            />
          )}
          <NewPasswordField label="New password" />
          <FormError />
          <SubmitButton className="justify-self-start">
            {hasPassword ? "Change password" : "Set a password"}
          </SubmitButton>
        </Panel>
      </CredentialsForm>
    </div>
  );
}

export function ResetForm({ token, email }: { token: string; email: string }) {
  const form = useSchemaForm(passwordChoice, {});

  async function submit(input: z.output<typeof passwordChoice>) {
    unwrap(await resetPasswordAction(token, input).catch(unreachable));
    await signInTo("/", { email, ...input });
  }

  return (
    <CredentialsForm form={form} onSubmit={submit}>
      <NewPasswordField label="New password" />
      <FormError />
      <SubmitButton>Save and sign in</SubmitButton>
    </CredentialsForm>
  );
}
