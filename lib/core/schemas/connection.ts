import { z } from "zod";
import { id, integerBetween, line, name, numberBetween } from "./common";

export const CONNECTION_KINDS = {
  openai: { label: "OpenAI-compatible", baseUrl: "https://api.openai.com/v1" },
  anthropic: { label: "Anthropic", baseUrl: "https://api.anthropic.com/v1" },
  google: { label: "Google", baseUrl: "https://generativelanguage.googleapis.com/v1beta" },
  azure: { label: "Azure OpenAI", baseUrl: "" },
  http: { label: "HTTP app", baseUrl: "" },
} as const;

export type ConnectionKind = keyof typeof CONNECTION_KINDS;

export type ProviderKind = Exclude<ConnectionKind, "http">;

const baseUrl = line("the base URL", 2000)
  .pipe(
    z.url({
      protocol: /^https?$/,
      error: "Enter an address that starts with http:// or https://.",
      abort: true,
    }),
  )
  .refine((text) => {
    const url = new URL(text);
    return !url.username && !url.password && !/[?#]/.test(text);
  }, "Leave out any user name, password or query. A key goes in its own field, where it is encrypted.")
  .transform((text) => text.replace(/\/+$/, ""));

/** USD per million tokens. */
const price = numberBetween(0, 100_000).optional();

const modelListing = z
  .strictObject({ name: line("the model's name"), inputPrice: price, outputPrice: price })
  .refine(({ inputPrice, outputPrice }) => (inputPrice === undefined) === (outputPrice === undefined), {
    path: ["outputPrice"],
    error: "Enter both prices, or neither.",
  });

export type ModelListing = z.output<typeof modelListing>;

export const connectionInput = z.strictObject({
  /** Names the connection to change. */
  connectionId: id.optional(),
  name,
  kind: z.enum(Object.keys(CONNECTION_KINDS) as ConnectionKind[]),
  baseUrl,
  /** Left out, a saved key stays. Empty, there is no key. */
  apiKey: z
    .string()
    .trim()
    .max(8000)
    .regex(/^[\x20-\x7e]*$/, "A key holds only plain ASCII characters. Paste it again.")
    .optional(),
  timeoutSeconds: integerBetween(1, 3600).default(120),
  models: z
    .array(modelListing)
    .max(200)
    .refine(
      (models) => new Set(models.map((model) => model.name)).size === models.length,
      "List each model once.",
    )
    .default([]),
});
