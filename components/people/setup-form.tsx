"use client";

import type { z } from "zod";
import { completeSetupAction } from "@/lib/actions/accounts";
import { unwrap } from "@/lib/core/errors";
import { firstAdmin } from "@/lib/core/people/schema";
import { unreachable } from "../data/use-action";
import { CredentialsForm, SubmitButton, useSchemaForm } from "../ui/form";
import { FormError, TextField } from "../ui/form-fields";
import { AccountFields } from "./account-fields";
import { signInTo } from "./sign-in";

export function SetupForm({ token }: { token: string }) {
  const form = useSchemaForm(firstAdmin, { team: "Main" });

  async function submit(admin: z.output<typeof firstAdmin>) {
    unwrap(await completeSetupAction(token, admin).catch(unreachable));
    await signInTo("/", { email: admin.email, password: admin.password });
  }

  return (
    <CredentialsForm form={form} onSubmit={submit}>
      <AccountFields />
      <div className="grid grid-cols-2 gap-3">
        <TextField name="organization" label="Organization" autoComplete="organization" />
        <TextField name="team" label="Team" />
      </div>
      <FormError />
      <SubmitButton>Create the admin</SubmitButton>
    </CredentialsForm>
  );
}
