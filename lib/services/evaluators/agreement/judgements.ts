import sql, { raw } from "sql-template-tag";
import { passCategory } from "@/lib/core/evaluator/calibration";
import { mayBeTrainingExample } from "@/lib/core/evaluator/held-out";
import { traitsOf } from "@/lib/core/evaluator/schema";
import { otherSide } from "@/lib/core/review/preference";
import type { Definition } from "@/lib/core/score/scores";
import { outputIdOf } from "@/lib/core/score/target";
import type { Db, Score } from "@/lib/platform/database/client";
import { NEWEST_FIRST } from "../../lists";
import { query } from "../../query";
import { plainDefinition } from "../definitions";
import { evaluatorConfigOf } from "../versions";
import { PASS_ORDER, type LabelSource } from "./label-sources";
import {
  keyOf,
  labelledOutputs,
  type CheckedVersion,
  type LabelledOutput,
  type LabelScope,
  type Output,
} from "./labelled-outputs";

type Verdict = Output & Pick<Score, "status" | "number" | "choice" | "comment">;

/** The tests in which a version itself was tried on labelled outputs. */
export const trialsOf = ({ id }: { id: string }) => ({
  evaluatorVersionId: id,
  isOfLabels: true,
  draft: null,
});

/** The version's verdicts on these outputs, those that count first: its passes', and then its trials'. */
async function verdictsOf(db: Db, version: CheckedVersion, outputs: Output[]): Promise<Verdict[]> {
  const series = await db.series.findMany({
    where: { pass: { evaluatorVersionId: version.id, archivedAt: null } },
    orderBy: PASS_ORDER,
    select: { id: true },
  });
  const seriesIds = series.map(({ id }) => id);
  const scoresBy = (column: string, ids: (string | null)[]) =>
    query<Verdict>(
      db,
      sql`
      SELECT "attemptId", "otherAttemptId", "traceId", status::text, number, choice, comment FROM "Score"
      WHERE ${raw(column)} = ANY(${ids.filter(Boolean)}::uuid[]) AND "seriesId" = ANY(${seriesIds}::uuid[])
      ORDER BY array_position(${seriesIds}::uuid[], "seriesId")`,
    );
  return [
    ...(await scoresBy(
      '"attemptId"',
      outputs.flatMap(({ attemptId, otherAttemptId }) => [attemptId, otherAttemptId]),
    )),
    ...(await scoresBy(
      '"traceId"',
      outputs.map(({ traceId }) => traceId),
    )),
    ...(await db.sampleResult.findMany({
      where: { test: trialsOf(version) },
      orderBy: { test: NEWEST_FIRST },
    })),
  ];
}

/** People's answer and the evaluator's, for each output that has both. The first verdict that can be read counts. */
export function withVerdicts(outputs: LabelledOutput[], verdicts: Verdict[], definition: Definition) {
  const first = new Map<string, Verdict>();
  for (const verdict of verdicts.filter(({ status }) => status === "graded" || status === "errored"))
    if (first.get(keyOf(verdict))?.status !== "graded") first.set(keyOf(verdict), verdict);

  return outputs.flatMap((output) => {
    const verdict = first.get(keyOf(output));
    if (!verdict) return [];
    const { attemptId, otherAttemptId, number, choice, comment } = verdict;
    return {
      ...output,
      attemptId,
      otherAttemptId,
      number,
      comment,
      // A pair is named as the judge saw it.
      people: attemptId === output.attemptId ? output.people : otherSide(output.people),
      evaluator: number === null ? undefined : (choice ?? passCategory(number, definition)),
    };
  });
}

export type Judged = ReturnType<typeof withVerdicts>[number];

export async function judgementsOn(
  db: Db,
  version: CheckedVersion,
  outputs: LabelledOutput[],
): Promise<Judged[]> {
  return withVerdicts(outputs, await verdictsOf(db, version, outputs), plainDefinition(version.definition));
}

/** `sources` are the version's own. Unless it has been tried on labels, no other review can hold one of its verdicts. */
export async function judgementsOf(
  db: Db,
  version: CheckedVersion,
  sources: LabelSource[],
  hidden?: LabelScope["hidden"],
) {
  const isTried = await db.sampleTest.findFirst({ where: trialsOf(version), select: { id: true } });
  const reviewIds = isTried ? undefined : sources.map(({ review }) => review.id);
  return judgementsOn(db, version, await labelledOutputs(db, version, { reviewIds, hidden }));
}

/** Whether a label can check the version, as one that it was not written from. */
export function isUnseenBy(version: CheckedVersion): (output: LabelledOutput) => boolean {
  const { examples = [] } = traitsOf(evaluatorConfigOf(version)).criteria ?? {};
  const shown = new Set(examples.flatMap(({ from = [] }) => from));
  return (output) =>
    !shown.has(outputIdOf(output)) &&
    !mayBeTrainingExample(output.unit, output.reviewedAt, version.learnedAt?.getTime());
}
