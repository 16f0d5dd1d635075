import { OPTIONAL_PARTS, type OptionalPart } from "@/lib/core/agent/parts";
import type { Case } from "@/lib/core/case/cases";
import { listedChecks } from "@/lib/core/case/spec";
import { fieldsIn } from "@/lib/core/dataset/columns";
import { AppError } from "@/lib/core/errors";
import { sum } from "@/lib/core/stats/moments";
import { asText, own, type Json } from "@/lib/core/values/json";
import { valueAtPath } from "@/lib/core/values/json-path";
import { formatCount, listOf, plural, quote } from "@/lib/core/values/text";
import type { PreparedCall } from "./calls/call";
import type { Evaluator } from "./evaluators/evaluator";
import { neededPart, type DryRun } from "./readiness";
import { MissingFieldError } from "./template";

/** Some calls that are all to one model. */
export interface Load {
  first: PreparedCall | undefined;
  calls: number;
  characters: number;
}

/** What came of trying an agent or an evaluator on every case, without calling anything. */
export interface Survey extends Load {
  faults?: { count: number; first: AppError; caseId: string };
  /** The first case that has what is needed, but in a form that cannot be used. */
  unusable?: { error: AppError; caseId: string };
  /** Cases that gave no fault: the first, and the first with each kind of check of its own. */
  examples: Map<string, Case>;
}

/** The cases that were surveyed. */
interface Surveyed {
  caseCount: number;
  columns: string[];
}

interface SurveyedGrader {
  name: string;
  evaluator: Evaluator;
  survey: Survey;
}

export function emptySurvey(): Survey {
  return { first: undefined, calls: 0, characters: 0, examples: new Map() };
}

export function addToSurvey(survey: Survey, item: Case, result: DryRun): void {
  if (result instanceof AppError && !(result instanceof MissingFieldError))
    survey.unusable ??= { error: result, caseId: item.id };
  if (result instanceof AppError)
    return void (survey.faults ??= { count: 0, first: result, caseId: item.id }).count++;

  for (const check of [null, ...listedChecks(own(item.spec, "checks") ?? [])] as Json[]) {
    const kind = valueAtPath(check, "file") ? "file" : asText(valueAtPath(check, "check") ?? "");
    if (!survey.examples.has(kind)) survey.examples.set(kind, item);
  }
  survey.first ??= result[0];
  survey.calls += result.length;
  survey.characters += sum(result.map(({ size }) => size?.characters ?? 0));
}

export function describeFaults(
  { count, first, caseId }: NonNullable<Survey["faults"]>,
  { caseCount, columns }: Surveyed,
): string {
  const some = `${formatCount(count)} of ${plural(caseCount, "case")}, such as ${quote(caseId)}`;
  if (!(first instanceof MissingFieldError)) return `it fails on ${some}. ${first.message}`;

  const variable = quote(first.variable);
  if (count < caseCount) return `it needs ${variable}, which is missing from ${some}.`;
  return `it needs ${variable}, which no case has. The input fields are ${listOf(fieldsIn(columns, "input").map(quote))}.`;
}

/** Why it cannot grade this agent's outputs, if that is so. */
export function whyCannotGrade(
  { name, evaluator, survey: { faults, examples } }: SurveyedGrader,
  selection: Surveyed,
  agent: { name: string; lacking: OptionalPart[] },
): string | undefined {
  if (examples.size === 0) return faults && `${name} cannot grade: ${describeFaults(faults, selection)}`;

  const [part] = [...examples.values()].flatMap((item) => neededPart(evaluator, item, agent.lacking) ?? []);
  if (part === "cost")
    return `${name} needs the cost, which is unknown for ${agent.name}. It takes token counts and a price.`;
  return part && `${name} needs ${OPTIONAL_PARTS[part]}, which ${agent.name} does not return.`;
}

export function graderNotes({ name, survey: { faults } }: SurveyedGrader, selection: Surveyed): string[] {
  return faults
    ? [`${name} will leave some cases without a score: ${describeFaults(faults, selection)}`]
    : [];
}
