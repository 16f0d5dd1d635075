"use client";

import { credentials } from "@/lib/core/people/schema";
import { CredentialsForm, SubmitButton, useSchemaForm } from "../ui/form";
import { FormError, TextField } from "../ui/form-fields";
import { signInTo } from "./sign-in";

export function LoginForm({ next }: { next: string }) {
  const form = useSchemaForm(credentials, {});

  return (
    <CredentialsForm form={form} onSubmit={(input) => signInTo(next, input)}>
      <TextField name="email" label="Email" type="email" autoComplete="username" autoFocus />
      <TextField name="password" label="Password" type="password" autoComplete="current-password" />
      <FormError />
      <SubmitButton>Sign in</SubmitButton>
    </CredentialsForm>
  );
}
