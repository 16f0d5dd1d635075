import { z } from "zod";
import { workspaceFiles } from "../agent/workspace";
import { fieldOf, invalid } from "../errors";
import { assertionConfig } from "../evaluator/kinds/assertion";
import { isJsonNumber, isJsonObject, own, tryParseTypedJson } from "../values/json";
import { fitScalars } from "../values/scalars";
import { integerBetween } from "../values/schemas";
import { linesOf } from "../values/text";
import type { Case } from "./cases";

// Parses a case's own checks and settings, which arrive as text from a spreadsheet's cell.

const parseCell = (value: unknown) =>
  typeof value === "string"
    ? (tryParseTypedJson(value.trim().replace(/^(true|false)$/i, (word) => word.toLowerCase())) ?? value)
    : value;

function spelledNumber(value: unknown) {
  const read = parseCell(value);
  return isJsonNumber(read) ? Number(read) : read;
}

/** The built-in evaluator that runs a case's own checks. */
export const OWN_CHECKS = { name: "checks", kind: "assertion", check: "caseChecks" } as const;

export const listedChecks = (value: unknown) => [parseCell(value)].flat();

const check = z.preprocess(
  (given) => (isJsonObject(given) ? fitScalars(assertionConfig, { kind: "assertion", ...given }) : given),
  assertionConfig.refine((config) => config.check !== "caseChecks", {
    path: ["check"],
    error: "A case's check cannot be its checks.",
  }),
);

export const CASE_SPEC = z.strictObject({
  checks: z.preprocess(listedChecks, z.array(check).max(100)).optional(),
  checklist: z
    .preprocess(
      (value) =>
        typeof value === "string" && !Array.isArray(parseCell(value)) ? linesOf(value) : parseCell(value),
      z.array(z.string().min(1).max(2000)).max(50),
    )
    .optional(),
  skipJudge: z.preprocess(parseCell, z.boolean("Enter true or false.")).optional(),
  maxTurns: z.preprocess(spelledNumber, integerBetween(1, 100)).optional(),
  workspace: z.preprocess(parseCell, workspaceFiles).optional(),
  expectedWorkspace: z.preprocess(parseCell, workspaceFiles).optional(),
});

export type CaseSpec = z.output<typeof CASE_SPEC>;

/** Reads one setting of a case's spec, and throws an `AppError` if it is invalid. */
export function specField<Key extends keyof CaseSpec>({ spec }: Pick<Case, "spec">, key: Key): CaseSpec[Key] {
  const given = own(spec, key);
  if (given === undefined || given === null) return undefined;

  const parsed = CASE_SPEC.safeParse({ [key]: given });
  if (parsed.success) return parsed.data[key];
  const [issue] = parsed.error.issues;
  throw invalid(`Its ${issue && fieldOf(issue)} cannot be used. ${issue?.message}`);
}
