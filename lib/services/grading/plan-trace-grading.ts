import sql, { type Sql } from "sql-template-tag";
import { OPTIONAL_PARTS, type OptionalPart } from "@/lib/core/agent/parts";
import type { Case } from "@/lib/core/case/cases";
import { AppError, invalid } from "@/lib/core/errors";
import { addCosts, type Cost } from "@/lib/core/spend/spend";
import { sum } from "@/lib/core/stats/moments";
import { formatCount, plural, quote } from "@/lib/core/values/text";
import { isFromReply } from "@/lib/engine/evaluators/sample";
import { neededPart, tryEvaluator, tryWith } from "@/lib/engine/readiness";
import { MissingFieldError } from "@/lib/engine/template";
import type { Database, Db } from "@/lib/platform/database/client";
import { withSamples } from "../attempts/load-samples";
import { planGrader, type NamedVersion } from "../launching/plan-grader";
import { query } from "../query";
import { capNotes, estimate, scaleCost } from "../spend/estimate";

/** How many traces an evaluator is tried on, without a call, to check it and to price it. */
const TRIED_TRACES = 20;

/** What a trace of a chat has, to stand in while none has come. */
const USUAL_CASE: Case = { id: "0", input: { question: "0" }, metadata: {}, spec: {} };

const NEVER_IN_A_TRACE: OptionalPart[] = ["workspace", "standInCalls"];

const CASE_PARTS: Record<string, string | undefined> = {
  expected: "an expected answer",
  checks: "each case's own checks",
  checklist: "each case's own checklist",
};

type Grader = Awaited<ReturnType<typeof planGrader>>;

/** The latest few traces that meet the condition, to try evaluators on. */
export async function latestTraces(db: Db, condition: Sql): Promise<string[]> {
  const rows = await query<{ id: string }>(
    db,
    sql`SELECT id FROM "ProductionTrace" t WHERE ${condition} AND t."erasedAt" IS NULL
      ORDER BY "startedAt" DESC LIMIT ${TRIED_TRACES}`,
  );
  return rows.map(({ id }) => id);
}

function whyCannotGrade({ name, evaluator, isPairwise }: Grader, cases: Case[]): string | undefined {
  if (isPairwise) return `${name} compares two outputs, and a trace has only one.`;

  const results = [...cases, USUAL_CASE].map((item) => ({ item, result: tryEvaluator(evaluator, item) }));
  const fit = results.find(({ result }) => !(result instanceof AppError));
  if (fit) {
    const part = neededPart(evaluator, fit.item, NEVER_IN_A_TRACE);
    return part && `${name} needs ${OPTIONAL_PARTS[part]}, which a trace never has.`;
  }

  const error = results[0]?.result as AppError;
  if (!(error instanceof MissingFieldError)) return `${name} cannot grade a trace. ${error.message}`;
  const part = CASE_PARTS[error.variable.replace(/[.[].*/s, "")];
  return part
    ? `${name} needs ${part}, which a trace never has. Choose one that grades an output by itself, such as a judge of relevance.`
    : `${name} needs ${quote(error.variable)}, which these traces lack. A trace gives {{question}}, {{output}} and {{context}}.`;
}

/**
 * Refuses an evaluator version that cannot grade traces like these, without calling anything. Gives what it would
 * cost on a number of such traces.
 */
export async function planTraceGraders(
  db: Database,
  versions: NamedVersion[],
  traceIds: string[],
  field: string,
) {
  const targets = traceIds.slice(0, TRIED_TRACES).map((traceId) => ({ attemptId: null, traceId }));
  const samples = (await withSamples(db, targets)).map(({ sample }) => sample);
  const planned = [];

  for (const version of versions) {
    const grader = await planGrader(db, version);
    const obstacle = whyCannotGrade(
      grader,
      samples.map((sample) => sample.case),
    );
    if (obstacle) throw invalid(obstacle, field);

    const results = samples.map((sample) => tryWith(grader.evaluator, sample));
    const lacks = results.filter((result) => result instanceof MissingFieldError);
    const tried = results.length > lacks.length ? results : [tryEvaluator(grader.evaluator, USUAL_CASE)];
    const calls = tried.flatMap((result) => (result instanceof AppError ? [] : result));
    const characters = sum(calls.map(({ size }) => size?.characters ?? 0));
    const { cost } = await estimate(db, version.teamId, "grading", {
      first: calls[0],
      calls: calls.length,
      characters,
    });

    const [lack] = lacks;
    const note =
      lack &&
      `${grader.name} needs ${quote(lack.variable)}, which ${formatCount(lacks.length)} of the latest ${plural(samples.length, "trace")} lack. ` +
        (isFromReply(lack.variable) ? "Those get a grading error." : "Those are skipped.");
    planned.push({ grader, note, costOf: (traces: number) => scaleCost(cost, traces / tried.length) });
  }
  return planned;
}

/** What grading some traces would do, in the form that the console shows for any pass. */
export async function summarizeTraceGrading(
  db: Db,
  teamId: string,
  outputs: number,
  parts: { cost: Cost; note: string | undefined }[],
  atCap?: string,
) {
  const grading = addCosts(parts.map(({ cost }) => cost));
  const notes = [
    ...parts.flatMap(({ note }) => note ?? []),
    ...(await capNotes(db, teamId, { generation: addCosts([]), grading }, atCap)),
  ];
  return { outputs, estimate: grading, notes };
}
