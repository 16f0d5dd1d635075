import { agentConfig } from "@/lib/core/agent/schema";
import { AppError, fieldOf } from "@/lib/core/errors";
import type { CellJob, Setup } from "@/lib/core/playground/schema";
import type { Grade } from "@/lib/core/score/scores";
import { configInput } from "../agents/kinds/forms";
import { cellKey, type Draft, type Evaluator, type Row, type Variant } from "./draft";
import { canRun } from "./quick-fields";
import { cellSignature, isEdited, scoreSignature } from "./signatures";
import { isBlank, namedFields, withFields } from "./typed-fields";

/** Throws an `AppError` that names the variant and its field. */
export function configOf({ values }: Variant, place: number) {
  const { data, error } = agentConfig.safeParse(configInput(values));
  if (data) return data;
  const [issue] = error.issues;
  throw new AppError(
    "invalid_request",
    issue?.message,
    `variants.${place}.config.${issue && fieldOf(issue)}`,
  );
}

export const hasOwnRubric = ({ rubric, savedRubric }: Evaluator) =>
  rubric !== undefined && rubric !== savedRubric;

export function setupOf(draft: Draft): Setup {
  const { variants, rows, evaluators, toolPolicy, cases, copiedFrom } = draft;
  return {
    toolPolicy,
    cases,
    copiedFrom,
    variants: variants.map((variant, place) => ({
      snapshotId: variant.base?.snapshotId,
      config: isEdited(variant) ? configOf(variant, place) : undefined,
    })),
    rows: rows.map(({ source, followUps }) => ({ source: withFields(draft, source), followUps })),
    evaluators: evaluators.map((evaluator) => ({
      id: evaluator.id,
      version: evaluator.version,
      rubric: hasOwnRubric(evaluator) ? evaluator.rubric : undefined,
    })),
  };
}

/** The cell, unless its variant or its row has changed since. */
export function currentCell(draft: Draft, row: Row, variant: Variant) {
  const cell = draft.cells[cellKey(row, variant)];
  return cell?.signature === cellSignature(draft, row, variant) ? cell : undefined;
}

export function currentGrade(
  draft: Draft,
  row: Row,
  variant: Variant,
  evaluator: Evaluator,
): Grade | undefined {
  const score = currentCell(draft, row, variant)?.scores[evaluator.id];
  return [score, score?.saved].find((each) => each?.signature === scoreSignature(evaluator, row))?.grade;
}

/** Narrows a run to a row, or to one cell. */
export interface Only {
  row?: string;
  variant?: string;
  /** Asks even where nothing has changed. */
  isAgain?: boolean;
}

export type Job = CellJob & { key: string; signature: string; isAsking: boolean; scoreSignatures: string[] };

/** The work for each cell that lacks an answer or a score. */
export function jobsOf(draft: Draft, only?: Only): Job[] {
  const needsInput = namedFields(draft).length > 0;
  const isWanted = (row: Row, variant: Variant) =>
    (only?.row ?? row.key) === row.key &&
    (only?.variant ?? variant.key) === variant.key &&
    !(needsInput && isBlank(row.source));

  function jobOf(row: Row, variant: Variant) {
    const answers = only?.isAgain && canRun(variant) ? [] : (currentCell(draft, row, variant)?.answers ?? []);
    const kept = answers.flatMap(({ output, ref }) => (output && ref ? [ref] : []));
    const isAsking = canRun(variant) && kept.length <= row.followUps.length;
    const evaluators = draft.evaluators.flatMap((evaluator, place) => {
      const grade = kept.length > 0 && currentGrade(draft, row, variant, evaluator);
      return grade && grade.status !== "errored" ? [] : [place];
    });
    if (!isAsking && (kept.length === 0 || evaluators.length === 0)) return [];

    return {
      kept,
      evaluators,
      isAsking,
      row: draft.rows.indexOf(row),
      variant: draft.variants.indexOf(variant),
      key: cellKey(row, variant),
      signature: cellSignature(draft, row, variant),
      scoreSignatures: draft.evaluators.map((evaluator) => scoreSignature(evaluator, row)),
    };
  }

  return draft.rows.flatMap((row) =>
    draft.variants.flatMap((variant) => (isWanted(row, variant) ? jobOf(row, variant) : [])),
  );
}
