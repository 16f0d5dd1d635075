import type { ConnectionInput, OAuthSettings } from "@/lib/core/connection/schema";
import { invalid, unavailable } from "@/lib/core/errors";
import { isForbidden } from "@/lib/engine/calls/address-guard";
import { headersByName, type Endpoint } from "@/lib/engine/calls/endpoint";
import type { Connection } from "@/lib/platform/database/client";
import { runtime } from "@/lib/platform/runtime";
import type { Secrets } from "@/lib/platform/secrets";

// How a connection's settings and secrets are stored. Each secret is encrypted on its own.

export type SecretColumns = Pick<Connection, "secret" | "headers" | "oauth">;

function sealedIn({ headers, oauth }: SecretColumns) {
  const all = JSON.parse(headers) as ({ name: string; secret: string } | { name: string; value: string })[];
  return {
    headers: all.filter((header) => "secret" in header),
    plainHeaders: all.filter((header) => "value" in header),
    oauth: JSON.parse(oauth ?? "null") as { settings: OAuthSettings; secret: string } | null,
  };
}

export function sealedValues(connection: SecretColumns): string[] {
  const { headers, oauth } = sealedIn(connection);
  return [connection, oauth, ...headers].flatMap((part) => part?.secret ?? []);
}

/** A saved secret is never sent to an address other than the one that it was entered for. */
function sealSecrets(
  { baseUrl, apiKey, headers, plainHeaders, oauth }: ConnectionInput,
  saved: Connection | null,
): SecretColumns {
  const before = saved && sealedIn(saved);
  const hasMoved = saved?.baseUrl !== baseUrl;

  function seal(
    field: string,
    given: string | undefined,
    kept: string | undefined,
    mayStay = !hasMoved,
  ): string {
    if (given) return runtime().secrets.encrypt(given);
    if (given === undefined && kept && mayStay) return kept;
    throw invalid(
      given === undefined && kept ? "The address changed, so enter the secret again." : "Enter the secret.",
      field,
    );
  }

  function sealClient({ clientSecret, ...settings }: NonNullable<typeof oauth>): string {
    const mayStay = !hasMoved && before?.oauth?.settings.tokenUrl === settings.tokenUrl;
    return JSON.stringify({
      settings,
      secret: seal("oauth.clientSecret", clientSecret, before?.oauth?.secret, mayStay),
    });
  }

  const hasKey = !oauth && (apiKey ?? saved?.secret);
  return {
    secret: hasKey ? seal("apiKey", apiKey, saved?.secret ?? undefined) : null,
    oauth: oauth ? sealClient(oauth) : null,
    headers: JSON.stringify([
      ...headers.map(({ name, value }, index) => ({
        name,
        secret: seal(
          `headers.${index}.value`,
          value,
          before?.headers.find((other) => other.name === name)?.secret,
        ),
      })),
      ...plainHeaders,
    ]),
  };
}

export function connectionColumns(input: ConnectionInput, saved: Connection | null) {
  const { name, kind, baseUrl, timeoutSeconds, models, oauth } = input;
  const { maxConcurrency = null, requestsPerMinute = null } = input;
  if (saved && saved.kind !== kind)
    throw invalid("A connection keeps its kind. Add another one instead.", "kind");
  for (const [field, url] of Object.entries({ baseUrl, "oauth.tokenUrl": oauth?.tokenUrl })) {
    if (url && isForbidden(new URL(url).hostname))
      throw invalid("Assay never calls a link-local or metadata address.", field);
  }

  return {
    name,
    kind,
    baseUrl,
    timeoutSeconds,
    maxConcurrency,
    requestsPerMinute,
    ...sealSecrets(input, saved),
    models: JSON.stringify(models),
  };
}

export type ConnectionColumns = Pick<Connection, keyof ReturnType<typeof connectionColumns>>;

export function openSecrets(
  connection: ConnectionColumns,
): Pick<Endpoint, "apiKey" | "headers" | "plainHeaders" | "oauth"> {
  function open(sealed: string): string {
    const secret = runtime().secrets.decrypt(sealed);
    if (secret !== undefined) return secret;
    throw unavailable(
      `A secret of ${connection.name} was saved under another ASSAY_SECRET. Restore that, or enter the secret again.`,
    );
  }

  const { headers, plainHeaders, oauth } = sealedIn(connection);
  return {
    apiKey: connection.secret === null ? "" : open(connection.secret),
    headers: headersByName(headers.map(({ name, secret }) => ({ name, value: open(secret) }))),
    plainHeaders: headersByName(plainHeaders),
    oauth: oauth ? { ...oauth.settings, clientSecret: open(oauth.secret) } : undefined,
  };
}

export function describeSecrets(connection: SecretColumns) {
  const { headers, plainHeaders, oauth } = sealedIn(connection);
  return {
    plainHeaders,
    hasKey: connection.secret !== null,
    headerNames: headers.map(({ name }) => name),
    oauth: oauth?.settings ?? null,
  };
}

/** Whether the connection has a key that this secret cannot decrypt. */
export function needsKeys(connection: SecretColumns, { decrypt }: Secrets): boolean {
  return sealedValues(connection).some((sealed) => decrypt(sealed) === undefined);
}
