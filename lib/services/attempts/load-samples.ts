import type { Target } from "@/lib/core/score/target";
import { contextOf } from "@/lib/core/trace/context";
import { parseTrace } from "@/lib/core/trace/parse";
import { parseJson } from "@/lib/core/values/json";
import { outcomeOf, type Figures, type Outcome, type Sample } from "@/lib/engine/evaluators/sample";
import type { Db } from "@/lib/platform/database/client";
import { caseOf } from "../datasets/revisions";
import { found } from "../use-case";
import { readOutputs, type StoredOutput } from "./read-outputs";
import { unsealHidden } from "./sealed-secrets";

export type StoredAnswer = Pick<StoredOutput, "output" | "context" | "trace" | "sealedSecrets"> & Figures;

export function storedOutcome({ output, context, trace, sealedSecrets, ...figures }: StoredAnswer): Outcome {
  const read = parseTrace(found(trace, "trace"), { withBodies: false });
  const answer = { output: parseJson(found(output, "output")), context: contextOf(context, read) };
  return outcomeOf(answer, read, figures, unsealHidden(sealedSecrets));
}

/** The targets must have outputs. For a pairwise judge, the other attempt is the baseline's. */
export async function withSamples<Given extends Target>(
  db: Db,
  targets: Given[],
): Promise<(Given & { sample: Sample })[]> {
  if (targets.length === 0) return [];

  return (await readOutputs(db, targets)).map(({ target, stored, other }) => ({
    ...target,
    sample: { case: caseOf(stored), ...storedOutcome(stored), baseline: other && storedOutcome(other) },
  }));
}
