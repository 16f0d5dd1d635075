"use client";

import { useState } from "react";
import type { z } from "zod";
import { createTokenAction, createVirtualKeyAction } from "@/lib/actions/people";
import { can } from "@/lib/core/people/permissions";
import { CI_SCOPES, TOKEN_SCOPES, tokenInput } from "@/lib/core/people/token";
import { useAction } from "../data/use-action";
import { useViewer } from "../shell/viewer";
import { Button } from "../ui/button";
import { Panel } from "../ui/card";
import { Form, SubmitButton, useSchemaForm } from "../ui/form";
import { FormError, SelectField, TextField } from "../ui/form-fields";
import { Checkbox } from "../ui/inputs";
import { Segmented } from "../ui/segmented";
import { OneTimeLink } from "./one-time-link";
import { PERMISSION_NAMES } from "./permission-names";

const LIFETIMES = [7, 30, 90, 365].map((days) => ({ id: days, name: `${days} days` }));

const KINDS = { management: "For the API", virtual: "Virtual key" };

export function TokenForm() {
  const { role, teamName } = useViewer();
  const create = useAction(createTokenAction);
  const [made, setMade] = useState<{ name: string; token: string }>();
  const createKey = useAction(createVirtualKeyAction);
  const [kind, setKind] = useState<keyof typeof KINDS>("management");
  const held = TOKEN_SCOPES.filter((permission) => can(role, permission));
  const form = useSchemaForm(
    tokenInput,
    { name: "", expiresInDays: "30", scopes: CI_SCOPES.filter((scope) => held.includes(scope)) },
    (values) => ({
      ...values,
      ...(kind === "virtual" && { scopes: CI_SCOPES }),
      expiresInDays: Number(values.expiresInDays),
    }),
  );

  async function submit({ scopes, ...input }: z.output<typeof tokenInput>) {
    const { token } = await (kind === "virtual" ? createKey(input) : create({ ...input, scopes }));
    setMade({ name: input.name, token });
    form.reset();
  }

  if (made) {
    return (
      <Panel
        title="Copy your token"
        hint={`It is shown only now. The command line reads it from ${kind === "virtual" ? "ASSAY_VIRTUAL_KEY" : "ASSAY_TOKEN"}.`}
      >
        <OneTimeLink label={made.name} hint="" link={made.token} noun="Token" />
        <Button className="justify-self-start" onClick={() => setMade(undefined)}>
          Done
        </Button>
      </Panel>
    );
  }

  return (
    <Form form={form} draft={{ name: "new token", version: null }} onSubmit={submit}>
      <Panel title="New token" hint={`It works in ${teamName} alone, and can never do more than you can.`}>
        {can(role, "model.proxy") && (
          <div>
            <Segmented label="Kind" value={kind} options={KINDS} onChange={(next) => setKind(next)} />
          </div>
        )}
        <div className="grid grid-cols-[minmax(0,1fr)_8rem] gap-3">
          <TextField name="name" label="Name" placeholder="Pull requests" />
          <SelectField name="expiresInDays" label="Expires in" items={LIFETIMES} />
        </div>
        {kind === "virtual" && (
          <p className="text-muted">
            It lets a suite call the team&apos;s models with <code>--transport proxy</code>, within the caps,
            and nothing else.
          </p>
        )}
        <fieldset hidden={kind === "virtual"} className="grid min-w-0 grid-cols-1 gap-0.5">
          <legend className="mb-1 font-medium">It may</legend>
          {held.map((scope) => (
            <Checkbox key={scope} value={scope} {...form.register("scopes")}>
              <span className="flex-1">{PERMISSION_NAMES[scope]}</span>
              <code className="text-xs text-muted max-sm:hidden">{scope}</code>
            </Checkbox>
          ))}
        </fieldset>
        <FormError name="scopes" />
        <FormError />
        <SubmitButton className="justify-self-start">Create the token</SubmitButton>
      </Panel>
    </Form>
  );
}
