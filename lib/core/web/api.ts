import { z } from "zod";
import { ERROR_CODES } from "../errors";
import { CHECK_CODES, GATE_OUTCOMES } from "../gate/check";
import { id } from "../values/schemas";

export const API_ROOT = "/management/v1";

export const MAX_BODY_BYTES = 64 * 1024;

/** Every reply to a valid token says in this header when the token expires. */
export const EXPIRY_HEADER = "assay-token-expires";

export const time = z
  .union([z.date(), z.string()])
  .transform((value) => new Date(value).toISOString())
  .pipe(z.iso.datetime());

export const count = z.int();

export const created = z.object({ id });

export const interval = z.tuple([z.number(), z.number()]).nullable();

export const gateChecks = z.array(
  z.object({
    code: z.enum(CHECK_CODES).optional().describe("What it looks at. An old deployment's checks have none."),
    outcome: z.enum(GATE_OUTCOMES),
    score: z.string().optional().describe("The name of the score that it is about."),
    sentence: z.string().describe("What was found and, unless it holds, what to do next."),
  }),
);

export const errorReply = z
  .object({
    error: z.object({
      code: z.enum(ERROR_CODES),
      message: z.string(),
      field: z
        .string()
        .optional()
        .describe("The dotted path of the body's field, or the query key, that is at fault."),
    }),
  })
  .meta({ id: "Error" });

export const tokenRecord = z.object({
  id,
  name: z.string(),
  teamId: id,
  orgSlug: z.string(),
  scopes: z.array(z.string()).describe("Those that its owner still holds."),
  expiresAt: time,
});

export const datasetRecord = z
  .object({
    id,
    name: z.string(),
    version: count,
    revision: count.describe("What `expectedRevision` is checked against. It is the version."),
    caseCount: count,
    baselineId: id.nullable().describe("The experiment that is pinned as its baseline."),
    archived: z.boolean(),
  })
  .meta({ id: "Dataset" });
