import type { z } from "zod";
import { invalid } from "@/lib/core/errors";
import { playgroundSource, type ChosenEvaluator } from "@/lib/core/playground/schema";
import type { Grade } from "@/lib/core/score/scores";
import { plural } from "@/lib/core/values/text";
import { findVersionByNumber } from "../evaluators/find-evaluator";
import { useCase, type Context } from "../use-case";
import { readAnswer, showAnswer } from "./answers";
import { describeEvaluator, evaluatorChoices } from "./evaluators";
import { readRow } from "./rows";
import {
  BLANK,
  fromAttempt,
  fromComparison,
  fromDataset,
  fromShared,
  fromSnapshot,
  fromSpan,
  fromTraces,
  type Start,
} from "./starts";
import { describeBase } from "./variants";

async function startOf(context: Context, source: z.output<typeof playgroundSource>): Promise<Start> {
  const { snapshot, dataset, attempt, compared, traces, span, shared } = source;
  if (Object.values(source).filter(Boolean).length > 1) throw invalid("Open one thing at a time.");
  if (snapshot) return fromSnapshot(context, snapshot);
  if (dataset) return fromDataset(context, dataset);
  if (attempt) return fromAttempt(context, attempt);
  if (compared) return fromComparison(context, compared);
  if (traces) return fromTraces(context, traces);
  if (span) return fromSpan(context, span);
  return shared ? fromShared(context, shared) : BLANK;
}

/** An attempt's answer, and by evaluator the grades that these versions gave it. */
async function storedAnswer(context: Context, attemptId: string | undefined, evaluators: ChosenEvaluator[]) {
  const attempt =
    attemptId &&
    (await context.db.attempt.findFirst({
      where: { id: attemptId, erasedAt: null, status: { in: ["succeeded", "failed"] } },
      include: {
        scores: {
          where: { status: "graded", series: { pass: { archivedAt: null, baselineId: null } } },
          include: { series: { include: { pass: { include: { evaluatorVersion: true } } } } },
          orderBy: { series: { position: "asc" } },
        },
      },
    }));
  if (!attempt) return null;

  const grades = evaluators.map(({ id, version }): Grade | null => {
    const score = attempt.scores.find(
      ({ series: { pass } }) =>
        pass?.evaluatorVersion.evaluatorId === id && pass.evaluatorVersion.version === version,
    );
    if (typeof score?.number !== "number") return null;
    return {
      status: "graded",
      value: score.number,
      choice: score.choice ?? undefined,
      comment: score.comment ?? undefined,
    };
  });
  const ref = { attemptId: attempt.id };
  return { answer: showAnswer(await readAnswer(context, ref), ref), grades };
}

/** What a playground shows before anything is typed. It calls nothing, and stores nothing. */
export const openPlayground = useCase({
  permission: "evaluation.read",
  input: playgroundSource,
  async run(source, context) {
    const { db, teamId } = context;
    const openedAt = new Date().toISOString();
    const { attemptIds = [], notes = [], ...start } = await startOf(context, source);

    const rows = [];
    for (const [index, row] of start.rows.entries()) {
      const item = (await readRow(context, row.source))?.item;
      const stored = (attemptIds[index] ?? []).map((id) => storedAnswer(context, id, start.evaluators));
      const answers = await Promise.all(stored);
      if (item) rows.push({ ...row, answers, fields: Object.keys(item.input) });
    }
    const gone = start.rows.length - rows.length;

    return {
      ...start,
      openedAt,
      rows,
      notes: gone > 0 ? [...notes, `This leaves out ${plural(gone, "erased or deleted row")}.`] : notes,
      variants: await Promise.all(
        start.variants.map(async ({ snapshotId, config }) => ({
          base: snapshotId ? await describeBase(context, snapshotId) : undefined,
          config,
        })),
      ),
      evaluators: await Promise.all(
        start.evaluators.map(async ({ id, version, rubric }) => ({
          ...describeEvaluator(await findVersionByNumber(db, teamId, id, version)),
          rubric,
        })),
      ),
      evaluatorChoices: await evaluatorChoices(context),
    };
  },
});
