import { useFieldArray, useWatch } from "react-hook-form";
import type { ConnectionView } from "@/lib/actions/views";
import { Panel } from "../ui/card";
import type { FieldLook } from "../ui/field";
import { CheckboxField, FormError, SelectField, TextField } from "../ui/form";
import { AddButton, RemoveButton } from "../ui/form-rows";
import { Options } from "../ui/inputs";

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

export function SecretFields({ saved, isApp }: { saved?: ConnectionView; isApp: boolean }) {
  const isOAuth = useWatch({ name: "signIn" }) === "oauth";

  return (
    <Panel
      title="Credentials and headers"
      hint="Secrets are stored encrypted, and never shown again. A new address asks for them again."
    >
      <SelectField name="signIn" label="Authenticate with" className="sm:w-1/2">
        <Options labels={{ key: "An API key, or nothing", oauth: "OAuth client credentials" }} />
      </SelectField>
      {isOAuth ? (
        <OAuthFields isSaved={!!saved?.oauth} />
      ) : (
        <>
          <SecretField
            name="apiKey"
            label="API key"
            optional
            isSaved={saved?.hasKey}
            hint={isApp && "Sent as a bearer token."}
          />
          {saved?.hasKey && <CheckboxField name="removeKey">Remove the saved key</CheckboxField>}
        </>
      )}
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
