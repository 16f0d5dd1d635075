import type { Case } from "@/lib/core/case/cases";
import { contextOf } from "@/lib/core/trace/context";
import { parseJson } from "@/lib/core/values/json";
import { outcomeOf, type Sample } from "@/lib/engine/evaluators/sample";
import type { FindHidden } from "@/lib/engine/restorable-secrets";
import type { Answered } from "./journal";

/** An attempt of the journal, as an evaluator sees it. */
export function storedSample(item: Case, answered: Answered, findHidden?: FindHidden): Sample {
  const { output = "null", context, trace, ...figures } = answered;
  const answer = { output: parseJson(output), context: contextOf(context, trace) };
  return { case: item, ...outcomeOf(answer, trace, figures, findHidden) };
}
