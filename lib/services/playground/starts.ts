// What a playground begins with, for each thing that opens in it.
import { traitsOf } from "@/lib/core/agent/schema";
import type { CasesQuery } from "@/lib/core/compare/schema";
import { MAX_EVALUATORS, MAX_ROWS } from "@/lib/core/playground/limits";
import type { RowSource, Setup } from "@/lib/core/playground/schema";
import { formatCount, plural } from "@/lib/core/values/text";
import { configOf } from "../agents/snapshots";
import { repetitionToShow, selectCases } from "../compare/compared-cases";
import { loadStopped } from "../compare/load-comparison";
import { findExperiment, type PlannedExperiment } from "../experiments/find-experiment";
import { NEWEST_FIRST } from "../lists";
import { found, type Context } from "../use-case";
import { fitsPlayground } from "./evaluators";
import { firstCases } from "./rows";
import { findModelSpan, findTrace, variantOfSpan } from "./spans";
import { findSnapshot } from "./variants";

export interface Start extends Setup {
  /** By row and then by variant, the stored attempt that is its answer. */
  attemptIds?: (string | undefined)[][];
  notes?: string[];
}

export const BLANK: Start = { variants: [], rows: [], evaluators: [], toolPolicy: "read_only" };

const FIRST_CASES = 3;

const rowOf = (source: RowSource) => ({ source, followUps: [] });

const caseRow = (revisionId: string) => rowOf({ from: "case", revisionId });

const firstOf = (total: number, noun: string) =>
  total > MAX_ROWS ? [`These are the first ${formatCount(MAX_ROWS)} of ${plural(total, noun)}.`] : [];

/** The experiment's cases and evaluators, with `primaryId` first. People's labels are never shown here. */
function like(experiment: PlannedExperiment, primaryId?: string): Start {
  const { datasetId, sliceVersion, repetitions, toolPolicy, series } = experiment;
  const versions = series.flatMap(({ pass }) => pass?.evaluatorVersion ?? []).filter(fitsPlayground);
  const evaluators = [...new Map(versions.map(({ evaluatorId, version }) => [evaluatorId, version]))]
    .map(([id, version]) => ({ id, version }))
    .sort((a, b) => Number(b.id === primaryId) - Number(a.id === primaryId))
    .slice(0, MAX_EVALUATORS);
  return {
    ...BLANK,
    evaluators,
    toolPolicy,
    cases: { datasetId, sliceId: sliceVersion?.slice.id, repetitions },
  };
}

/** With a few cases, and the evaluators, of the agent's last experiment. */
export async function fromSnapshot(context: Context, snapshotId: string): Promise<Start> {
  const { db, teamId } = context;
  const { agentId } = await findSnapshot(context, snapshotId);
  const last = await db.experiment.findFirst({
    where: { teamId, snapshot: { agentId }, mode: "batch", archivedAt: null, dataset: { archivedAt: null } },
    orderBy: NEWEST_FIRST,
  });
  const variants = [{ snapshotId }];
  if (!last) return { ...BLANK, variants };

  const rows = (await firstCases(context, last.datasetId, FIRST_CASES)).map(({ id }) => caseRow(id));
  return { ...like(await findExperiment(db, teamId, last.id)), toolPolicy: BLANK.toolPolicy, variants, rows };
}

/** With a few of its cases, and the agent and evaluators of its last experiment, if it has had one. */
export async function fromDataset(context: Context, datasetId: string): Promise<Start> {
  const { db, teamId } = context;
  const rows = (await firstCases(context, datasetId, FIRST_CASES)).map(({ id }) => caseRow(id));
  const cases = { datasetId, repetitions: 1 };
  const last = await db.experiment.findFirst({
    where: { teamId, datasetId, mode: "batch", archivedAt: null },
    orderBy: NEWEST_FIRST,
  });
  if (!last) return { ...BLANK, rows, cases };

  const { evaluators } = like(await findExperiment(db, teamId, last.id));
  return { ...BLANK, variants: [{ snapshotId: last.snapshotId }], evaluators, rows, cases };
}

export async function fromAttempt({ db, teamId }: Context, id: string): Promise<Start> {
  const { experimentId, revisionId } = found(
    await db.attempt.findFirst({ where: { id, teamId } }),
    "attempt",
  );
  const experiment = await findExperiment(db, teamId, experimentId);
  const variants = [{ snapshotId: experiment.snapshotId }];
  return { ...like(experiment), variants, rows: [caseRow(revisionId)], attemptIds: [[id]] };
}

export async function fromComparison(context: Context, query: CasesQuery): Promise<Start> {
  const loaded = await loadStopped(context, query);
  const { cases } = await selectCases(context.db, loaded, query);
  const shown = cases.slice(0, MAX_ROWS);
  const experiments = [loaded.baseline.experiment, loaded.focus.experiment];
  const start = like(loaded.focus.experiment, loaded.primary?.evaluator?.id);

  const canRun = experiments.some(({ snapshot }) => {
    const { outputsFile, needsUsersMachine } = traitsOf(configOf(snapshot));
    return !outputsFile && !needsUsersMachine;
  });
  return {
    ...start,
    variants: experiments.map(({ snapshotId }) => ({ snapshotId })),
    rows: shown.map(({ baseline, candidate }) => caseRow(found(candidate ?? baseline, "case").revisionId)),
    // The baseline's answer to another revision of a case is no answer to this one.
    attemptIds: shown.map((item) =>
      [item.mismatch && item.candidate ? null : item.baseline, item.candidate].map(
        (side) => side?.attemptIds[repetitionToShow(item)],
      ),
    ),
    notes: [
      ...firstOf(cases.length, "case"),
      ...(canRun ? [] : ["Add a variant to try something on these cases."]),
    ],
  };
}

/** No prompt takes both questions and conversations, so if one trace is a conversation, all are. */
export async function fromTraces(context: Context, traceIds: string[]): Promise<Start> {
  const shown = traceIds.slice(0, MAX_ROWS);
  const traces = await Promise.all(shown.map((traceId) => findTrace(context, traceId)));
  const form = { inputField: "question", withTurns: traces.some((trace) => trace?.input.turns) };
  const rows = shown.map((traceId) => rowOf({ from: "trace", traceId, form }));
  return { ...BLANK, rows, notes: firstOf(traceIds.length, "trace") };
}

export async function fromSpan(
  context: Context,
  { traceId, spanId }: { traceId: string; spanId: string },
): Promise<Start> {
  const { trace } = found(await findTrace(context, traceId), "trace");
  const { config, notes } = await variantOfSpan(context, trace, found(findModelSpan(trace, spanId), "span"));
  return {
    ...BLANK,
    variants: [{ config }],
    rows: [rowOf({ from: "trace", traceId, spanId })],
    copiedFrom: traceId,
    notes,
  };
}

export async function fromShared({ db, teamId }: Context, id: string): Promise<Start> {
  return JSON.parse(
    found(await db.sharedDraft.findFirst({ where: { id, teamId } }), "shared draft").setup,
  ) as Setup;
}
