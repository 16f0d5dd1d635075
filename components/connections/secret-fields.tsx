import { useFieldArray, useWatch } from "react-hook-form";
import type { ConnectionView } from "@/lib/actions/views";
import type { KindChoice } from "@/lib/core/connection/kind-choices";
import type { KeyFormat } from "@/lib/core/connection/kinds/kind";
import { Panel } from "../ui/card";
import type { FieldLook } from "../ui/field";
import { CheckboxField, FormError, SelectField, TextField } from "../ui/form-fields";
import { AddButton, RemoveButton } from "../ui/form-rows";
import { Options } from "../ui/inputs";
import { SAVED_KEY } from "./connection-values";

function SecretField({ isSaved, ...props }: FieldLook & { name: string; isSaved: boolean | undefined }) {
  return (
    <TextField
      {...props}
      type="password"
      autoComplete="new-password"
      placeholder={isSaved ? "Saved. Type here to replace it." : undefined}
    />
  );
}

const KEPT_SAFE = "Stored encrypted, and never shown again.";

/** The key, in whichever of the kind's formats is chosen. */
export function KeyFields({ choice, saved }: { choice: KindChoice; saved?: ConnectionView }) {
  const [signIn, keyFormat]: string[] = useWatch({ name: ["signIn", "keyFormat"] });
  if (signIn === "oauth") return null;

  const { keyFormats, keyVariables, servesModels } = choice;
  const format = keyFormats ? keyFormats[Number(keyFormat)] : { label: "API key" };
  const hint = [servesModels ? format?.hint : "Sent as a bearer token.", KEPT_SAFE].filter(Boolean).join(" ");

  return (
    <>
      {keyFormats && (
        <SelectField name="keyFormat" label="Sign in with" className="sm:w-1/2 sm:pr-2">
          {saved?.hasKey && <option value={SAVED_KEY}>The saved key</option>}
          <Options items={keyFormats.map(({ label }, id) => ({ id, name: label }))} />
        </SelectField>
      )}
      {format?.parts && <KeyParts parts={format.parts} hint={hint} />}
      {format && !format.parts && (
        <SecretField
          name="apiKey"
          label={format.label}
          optional={!servesModels || keyVariables?.length === 0}
          isSaved={saved?.hasKey}
          hint={hint}
        />
      )}
      {saved?.hasKey && <CheckboxField name="removeKey">Remove the saved key</CheckboxField>}
    </>
  );
}

function KeyParts({ parts, hint }: { parts: NonNullable<KeyFormat["parts"]>; hint: string }) {
  return (
    <div className="grid gap-x-4 gap-y-3 sm:grid-cols-2">
      {parts.map(({ label, optional }, index) => (
        <SecretField
          key={label}
          name={`keyParts.${index}`}
          label={label}
          optional={optional}
          isSaved={false}
        />
      ))}
      <p className="col-span-full text-xs text-muted">{hint}</p>
      <div className="col-span-full empty:hidden">
        <FormError name="apiKey" />
      </div>
    </div>
  );
}

export function OAuthAndHeaders({ saved }: { saved?: ConnectionView }) {
  const isOAuth = useWatch({ name: "signIn" }) === "oauth";

  return (
    <Panel
      title="OAuth and headers"
      hint="Secrets are stored encrypted, and never shown again. A new address asks for them again."
    >
      <SelectField name="signIn" label="Authenticate with" className="sm:w-1/2">
        <Options labels={{ key: "The key above, or nothing", oauth: "OAuth client credentials" }} />
      </SelectField>
      {isOAuth && <OAuthFields isSaved={!!saved?.oauth} />}
      <HeaderList savedNames={saved?.headerNames ?? []} />
      <PlainHeaderList />
    </Panel>
  );
}

function OAuthFields({ isSaved }: { isSaved: boolean }) {
  return (
    <div className="grid gap-4 sm:grid-cols-2">
      <TextField name="oauth.tokenUrl" label="Token URL" mono className="col-span-full" />
      <TextField name="oauth.clientId" label="Client id" mono />
      <SecretField name="oauth.clientSecret" label="Client secret" isSaved={isSaved} />
      <TextField name="oauth.scope" label="Scope" optional mono />
      <TextField name="oauth.audience" label="Audience" optional mono />
      <SelectField name="oauth.credentialsIn" label="Send the id and secret">
        <Options labels={{ header: "As HTTP Basic", body: "In the request's body" }} />
      </SelectField>
    </div>
  );
}

function HeaderList({ savedNames }: { savedNames: string[] }) {
  const { fields, append, remove } = useFieldArray({ name: "headers" });
  const headers: { name: string }[] = useWatch({ name: "headers" });

  return (
    <>
      {fields.map(({ id }, index) => (
        <div key={id} className="grid grid-cols-[1fr_1fr_auto] gap-3">
          <TextField name={`headers.${index}.name`} label="Header" mono />
          <SecretField
            name={`headers.${index}.value`}
            label="Header value"
            isSaved={savedNames.includes(headers[index]?.name ?? "")}
          />
          <RemoveButton label={`header ${index + 1}`} onClick={() => remove(index)} />
        </div>
      ))}
      <FormError name="headers" />
      <AddButton onClick={() => append({ name: "", value: "" })}>Add a secret header</AddButton>
    </>
  );
}

function PlainHeaderList() {
  const { fields, append, remove } = useFieldArray({ name: "plainHeaders" });

  return (
    <>
      {fields.map(({ id }, index) => (
        <div key={id} className="grid grid-cols-[1fr_1fr_auto] gap-3">
          <TextField name={`plainHeaders.${index}.name`} label="Plain header" mono placeholder="X-Env" />
          <TextField name={`plainHeaders.${index}.value`} label="Value" mono placeholder="staging" />
          <RemoveButton label={`plain header ${index + 1}`} onClick={() => remove(index)} />
        </div>
      ))}
      <FormError name="plainHeaders" />
      <AddButton onClick={() => append({ name: "", value: "" })}>Add a plain header</AddButton>
    </>
  );
}
