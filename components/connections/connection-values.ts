import type { ConnectionView } from "@/lib/actions/views";
import { kindChoice } from "@/lib/core/connection/kind-choices";
import { joinKeyParts } from "@/lib/core/connection/kinds/kind";
import type { ModelListing } from "@/lib/core/connection/prices";
import { withoutBlanks } from "../ui/form";

export const DEFAULT_TIMEOUT_SECONDS = 120;

/** The value of `keyFormat` that keeps the saved key, whose format the browser is not told. */
export const SAVED_KEY = "saved";

export type ModelValues = ModelListing;

export type ConnectionValues = ReturnType<typeof connectionValues>;

/** `kind` is a key of `KIND_CHOICES`, and `keyFormat` an index into that choice's formats. */
export function connectionValues(saved?: ConnectionView) {
  const first = kindChoice("openai");
  const { name, kind, baseUrl = "" } = saved ?? first;
  const timeoutSeconds = saved?.timeoutSeconds ?? DEFAULT_TIMEOUT_SECONDS;
  const models: ModelValues[] = saved?.models.length ? saved.models : [{ name: "" }];

  return {
    name,
    kind,
    baseUrl,
    timeoutSeconds,
    models,
    maxConcurrency: saved?.maxConcurrency ?? undefined,
    requestsPerMinute: saved?.requestsPerMinute ?? undefined,
    signIn: saved?.oauth ? "oauth" : "key",
    keyFormat: saved?.hasKey && kindChoice(kind).keyFormats ? SAVED_KEY : "0",
    apiKey: "",
    keyParts: [] as string[],
    removeKey: false,
    oauth: {
      tokenUrl: "",
      clientId: "",
      scope: "",
      audience: "",
      credentialsIn: "header",
      ...saved?.oauth,
      clientSecret: "",
    },
    headers: saved?.headerNames.map((name) => ({ name, value: "" })) ?? [],
    plainHeaders: saved?.plainHeaders ?? [],
  };
}

/** Without the prices for long prompts, if none of their fields is filled in. */
export function listingOf({ longPrompt, ...row }: ModelValues): ModelListing {
  return longPrompt && !isBlank(longPrompt) ? { ...row, longPrompt } : row;
}

export function isBlank(row: object): boolean {
  return Object.values(withoutBlanks({ ...row })).every(
    (value) => typeof value === "object" && isBlank(value ?? {}),
  );
}

/** Drops trailing blank rows. */
function filledRows<Row extends object>(rows: Row[]): Row[] {
  return rows.slice(0, rows.findLastIndex((row) => !isBlank(row)) + 1);
}

/** A secret that is left empty is left out, so that the saved one stays. */
export function connectionInputOf({
  signIn,
  keyFormat,
  apiKey,
  keyParts,
  removeKey,
  oauth,
  headers,
  plainHeaders,
  models,
  ...values
}: ConnectionValues) {
  const { kind, keyFormats } = kindChoice(values.kind);
  const typedKey = keyFormats?.[Number(keyFormat)]?.parts ? joinKeyParts(keyParts) : apiKey.trim();
  const key = (keyFormat !== SAVED_KEY && typedKey) || undefined;

  return {
    ...values,
    kind,
    ...(signIn === "oauth" ? { oauth: withoutBlanks(oauth) } : { apiKey: removeKey ? "" : key }),
    headers: filledRows(headers).map(withoutBlanks),
    plainHeaders: filledRows(plainHeaders),
    models: filledRows(models).map(listingOf),
  };
}
