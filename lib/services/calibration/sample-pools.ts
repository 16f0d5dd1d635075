// The outputs from which a calibration sample is drawn: an experiment's, or the traces that a monitor has graded.
import sql from "sql-template-tag";
import { invalid, parseInput } from "@/lib/core/errors";
import { definitionOfQuestion, question as questionSchema } from "@/lib/core/review/question-schema";
import { reviewInput } from "@/lib/core/review/schema";
import { quote } from "@/lib/core/values/text";
import { findExperiment } from "../experiments/find-experiment";
import { query } from "../query";
import type { StoreReply } from "../request-key";
import { gradingTargetsOf } from "../results/grading-targets";
import { makeReview } from "../reviews/create/create-review";
import { reviewTraces } from "../reviews/create/review-traces";
import type { Context } from "../use-case";

interface Draw {
  size: number;
  /** The ids of the outputs to leave out. */
  except: Set<string>;
}

interface Pool {
  /** How many scenarios a full sample has. */
  scenarioCount: number;
  isUsedUp: boolean;
  review(settings: object, question: object, storeReply: StoreReply<{ id: string }>): Promise<{ id: string }>;
}

export async function poolOfAttempts(
  context: Context,
  experimentId: string,
  baselineId: string | null,
  { size, except }: Draw,
): Promise<Pool> {
  const { db, teamId } = context;
  const experiment = await findExperiment(db, teamId, experimentId);
  const baseline = baselineId ? await findExperiment(db, teamId, baselineId) : null;
  const outputs = await gradingTargetsOf(db, experiment, baseline);
  const sample = { by: "random", size };

  return {
    scenarioCount: Math.min(size * experiment.repetitions, outputs.length),
    isUsedUp: outputs.length > 0 && outputs.every(({ attemptId }) => except.has(attemptId)),
    review(settings, question, storeReply) {
      const asked = baseline
        ? { source: { kind: "pair", experimentId: baseline.id, otherExperimentId: experimentId, sample } }
        : { source: { kind: "experiment", experimentId, sample }, questions: [question] };
      return makeReview(parseInput(reviewInput, { ...settings, ...asked, showExpected: true }), context, {
        except,
        storeReply,
      });
    },
  };
}

/** The cases that two experiments share. Each is shown once with the output of either. */
export async function poolOfBothSides(
  context: Context,
  experimentId: string,
  otherExperimentId: string,
  { size, except }: Draw,
): Promise<Pool> {
  const { db, teamId } = context;
  const first = await findExperiment(db, teamId, experimentId);
  const second = await findExperiment(db, teamId, otherExperimentId);
  const pairs = await gradingTargetsOf(db, first, second);
  const source = { kind: "pair", experimentId, otherExperimentId, sample: { by: "random", size } };

  return {
    scenarioCount: 2 * Math.min(size * Math.min(first.repetitions, second.repetitions), pairs.length),
    isUsedUp: pairs.length > 0 && pairs.every(({ attemptId }) => except.has(attemptId)),
    review: (settings, question, storeReply) =>
      makeReview(parseInput(reviewInput, { ...settings, source, showExpected: true }), context, {
        definitions: [definitionOfQuestion(parseInput(questionSchema, question))],
        except,
        isOfBothSides: true,
        storeReply,
      }),
  };
}

/**
 * A monitor's rate counts each session once, so this draws sessions, and one trace of each. It may draw what an earlier
 * sample had: without those, it would stand only for the traffic since.
 */
export async function poolOfTraces(
  context: Context,
  { id: passId, seriesId }: { id: string; seriesId: string },
  { size, except }: Draw,
): Promise<Pool> {
  const { db } = context;
  const monitor = await db.monitor.findFirst({
    where: { filter: { not: null }, series: { some: { seriesId } } },
  });
  if (!monitor)
    throw invalid("These traces were selected, so a sample of them would not stand for the traffic.");

  const shuffled = await query<{ traceId: string }>(
    db,
    sql`
    SELECT "traceId" FROM (
      SELECT DISTINCT ON (coalesce(t."sessionId", t.id::text)) s."traceId"
      FROM "Score" s JOIN "ProductionTrace" t ON t.id = s."traceId"
      WHERE s."seriesId" = ${seriesId}::uuid AND s.status IN ('graded', 'errored') AND t."erasedAt" IS NULL
      ORDER BY coalesce(t."sessionId", t.id::text), random()) s
    ORDER BY random() LIMIT ${size}`,
  );
  if (shuffled.length === 0) throw invalid("This monitor has graded no trace yet.");
  const traceIds = shuffled.map(({ traceId }) => traceId);

  return {
    scenarioCount: traceIds.length,
    isUsedUp: traceIds.length < size && traceIds.every((traceId) => except.has(traceId)),
    review(settings, question, storeReply) {
      const source = { kind: "traces", selection: { filter: {} } };
      const review = parseInput(reviewInput, { ...settings, source, questions: [question] });
      const sample = {
        traces: traceIds.map((traceId) => ({ traceId })),
        sampling: "random",
        sampledPassId: passId,
        note: `Graded by the monitor ${quote(monitor.name)}`,
      } as const;
      return reviewTraces(context, review, sample, {
        definitions: review.questions.map(definitionOfQuestion),
        storeReply,
      });
    },
  };
}
