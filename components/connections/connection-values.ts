import type { ConnectionView } from "@/lib/actions/views";
import { openai } from "@/lib/core/connection/kinds/openai";
import type { ModelListing } from "@/lib/core/connection/schema";
import { withoutBlanks } from "../ui/form";

export function connectionValues(saved?: ConnectionView) {
  const { name = "", kind = "openai", baseUrl = openai.baseUrl, timeoutSeconds = 120 } = saved ?? {};
  const models: ModelListing[] = saved?.models.length ? saved.models : [{ name: "" }];

  return {
    ...{ name, kind, baseUrl, timeoutSeconds, models },
    maxConcurrency: saved?.maxConcurrency ?? undefined,
    requestsPerMinute: saved?.requestsPerMinute ?? undefined,
    signIn: saved?.oauth ? "oauth" : "key",
    apiKey: "",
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

/** Drops trailing blank rows. */
function filledRows<Row extends Record<string, unknown>>(rows: Row[]): Row[] {
  return rows.slice(0, rows.findLastIndex((row) => Object.keys(withoutBlanks(row)).length > 0) + 1);
}

/** A secret that is left empty is left out, so that the saved one stays. */
export function connectionInputOf({
  signIn,
  apiKey,
  removeKey,
  oauth,
  headers,
  plainHeaders,
  models,
  ...values
}: ReturnType<typeof connectionValues>) {
  return {
    ...values,
    ...(signIn === "oauth"
      ? { oauth: withoutBlanks(oauth) }
      : { apiKey: removeKey ? "" : apiKey.trim() || undefined }),
    headers: filledRows(headers).map(withoutBlanks),
    plainHeaders: filledRows(plainHeaders),
    models: filledRows(models),
  };
}
