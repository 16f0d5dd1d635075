import { withPasses } from "@/lib/core/compare/selection";
import { isAtLeast } from "@/lib/core/gate/coverage";
import { currentOnly, isGivenLater, scoreId, seriesIn, type GateSeries } from "@/lib/core/gate/evidence";
import { groupBy } from "@/lib/core/values/group-by";
import type { Db, Prisma } from "@/lib/platform/database/client";
import { inVersion } from "../datasets/revisions";
import { findExperiment, WITH_PLAN, type PlannedExperiment } from "../experiments/find-experiment";
import { NEWEST_FIRST } from "../lists";
import { withFinishedPasses } from "../results/finished-passes";
import { loadArm } from "../results/load-arm";
import { seriesKey } from "../scores/series";
import type { PublishGateView } from "./find-gate";

/** For each score, how many experiments of enough cases are read, and how many smaller ones. */
const MOST_READ = { large: 20, small: 3 };

/** The content hash of each case that the gate's dataset has now, by id. Erased cases are left out. */
export async function currentCases(
  db: Db,
  { datasetId, datasetVersion }: PublishGateView,
): Promise<Map<string, string>> {
  const revisions = await db.caseRevision.findMany({
    where: { ...inVersion(datasetId, datasetVersion), erasedAt: null },
    select: { caseId: true, contentHash: true },
  });
  return new Map(revisions.map(({ caseId, contentHash }) => [caseId, contentHash]));
}

/** Every series that could say something of one snapshot alone, archived or not. */
const UNPAIRED: Prisma.SeriesWhereInput = {
  OR: [
    { source: "api" },
    { pass: { baselineId: null } },
    { review: { scenarioCount: { gt: 0 }, otherExperimentId: null, sampling: { not: "filter" } } },
  ],
};

/** The experiments of a content hash, newest first, each with the ids of its series by score. */
async function listExperiments(db: Db, gate: PublishGateView, contentHash: string) {
  const experiments = await db.experiment.findMany({
    where: { datasetId: gate.datasetId, mode: "batch", deletedAt: null, snapshot: { contentHash } },
    select: {
      id: true,
      teamId: true,
      createdAt: true,
      caseCount: true,
      sliceVersionId: true,
      series: {
        where: UNPAIRED,
        include: { pass: { select: { evaluatorVersion: { select: { id: true, evaluatorId: true } } } } },
      },
    },
    orderBy: NEWEST_FIRST,
  });

  return experiments.map(({ series, ...experiment }) => {
    const scores = new Map<string, string[]>();
    for (const { id, source, definitionId, pass } of series) {
      const score = pass?.evaluatorVersion.evaluatorId ?? scoreId(source, definitionId);
      const key = seriesKey(source, pass?.evaluatorVersion.id ?? definitionId);
      // For the gate's own score, only the version that the gate pins is evidence.
      if (score !== gate.scoreId || key === gate.key) scores.set(score, [...(scores.get(score) ?? []), id]);
    }
    const human = series.filter(({ source }) => source === "human");
    const byQuestion = groupBy(human, ({ definitionId }) => definitionId);
    const labelIds = [...byQuestion.values()].map((some) => some.map(({ id }) => id));
    return { ...experiment, scores, labelIds };
  });
}

/** Reads some series of an experiment, or says why they are not complete yet. `labelIds` has people's series, by score. */
async function readSeries(
  db: Db,
  whole: PlannedExperiment,
  { experiment: settled, isMoving }: Awaited<ReturnType<typeof withFinishedPasses>>,
  ids: string[],
  labelIds: string[][],
): Promise<GateSeries[] | Unfinished> {
  const among = ({ series }: PlannedExperiment) => series.filter(({ id }) => ids.includes(id));
  const isOpen = whole.finishedAt === null && (isMoving || settled.series.length === whole.series.length);
  if (isOpen || among(settled).length < among(whole).length)
    return whole.cancelledAt || whole.pausedReason !== null ? "stopped" : "running";

  // Archiving a bad result must not bring back a good one, so an archived series counts where there is no other.
  async function orArchived(wanted: string[]) {
    const shown = whole.series.filter(({ id }) => wanted.includes(id));
    if (shown.length > 0 || wanted.length === 0) return shown;
    return db.series.findMany({ ...WITH_PLAN.series, where: { id: { in: wanted } } });
  }
  const own = await orArchived(ids);
  const isJudged = own.some(({ pass }) => pass);
  const labels = isJudged ? (await Promise.all(labelIds.map(orArchived))).flat() : [];

  const digest = among(whole).length > 0 ? whole.digest : null;
  const arm = await loadArm(db, { ...whole, series: [...own, ...labels], digest });
  return seriesIn(withPasses(arm, [])).filter(({ info }) => !isJudged || !info.review);
}

type Unfinished = "running" | "stopped";

/** What one experiment shows of one score. */
interface ExperimentEvidence {
  experimentId: string;
  createdAt: Date;
  /** One series for each version of the evaluator. */
  series: GateSeries[];
  /** Whether the experiment ran enough of the current cases to count. */
  isEnough: boolean;
}

interface ScoreEvidence {
  /** The newest reading first. */
  readings: ExperimentEvidence[];
  /** An unfinished experiment that is newer than any that counts, and will replace it. */
  awaited?: { experimentId: string; state: Unfinished };
}

/** Keyed by the score's id. */
export type Evidence = Map<string, ScoreEvidence>;

/** The newest reading that ran enough cases, whatever it showed. Failing that, the newest, which cannot pass the gate. */
export function decidingReading(evidence: ScoreEvidence | undefined): ExperimentEvidence | undefined {
  return evidence?.readings.find(({ isEnough }) => isEnough) ?? evidence?.readings[0];
}

/** The entries of the scores that the gate does not ignore. */
export function gatedScoresIn(gate: PublishGateView, evidence: Evidence = new Map()) {
  return [...evidence].filter(([score]) => !gate.ignored.some(({ id }) => id === score));
}

export function pendingEvidenceIn(gate: PublishGateView, evidence?: Evidence): ScoreEvidence["awaited"] {
  return gatedScoresIn(gate, evidence).find(([, { awaited }]) => awaited)?.[1].awaited;
}

function isEnough(gate: PublishGateView, current: Map<string, string>, series: GateSeries): boolean {
  // People label only a sample, so their scores need a share of the dataset only if they are the gate's own.
  if (isGivenLater(series.info) && series.id !== gate.scoreId) return true;
  return (
    current.size > 0 && isAtLeast(currentOnly(series.cases, current).length / current.size, gate.minCoverage)
  );
}

/**
 * The evidence for a content hash, by score, including archived experiments. Each score is looked up separately,
 * since otherwise running again without an evaluator would hide what it had found.
 */
export async function evidenceFor(
  db: Db,
  gate: PublishGateView,
  current: Map<string, string>,
  contentHash: string,
): Promise<Evidence> {
  const all = await listExperiments(db, gate, contentHash);
  const enough = Math.floor(gate.minCoverage * current.size);
  // Large and small experiments have separate limits, so that many small runs cannot push a full one out.
  const large = all.filter(({ caseCount, sliceVersionId }) => caseCount >= enough || !sliceVersionId);
  const small = all.filter((listed) => !large.includes(listed) && listed.scores.has(gate.scoreId));
  const byScore: Evidence = new Map();

  for (const listed of [...large, ...small.slice(0, MOST_READ.small)]) {
    const { id: experimentId, teamId, createdAt, caseCount } = listed;
    const isLarge = !small.includes(listed);
    const wanted = [...listed.scores].filter(([score]) => {
      const { readings = [] } = byScore.get(score) ?? {};
      if (!isLarge) return score === gate.scoreId;
      // Keep reading for the gate's own score, since the page lists its older evidence.
      const isFound = score !== gate.scoreId && readings.some((reading) => reading.isEnough);
      return !isFound && readings.length < MOST_READ.large;
    });
    if (wanted.length === 0) continue;

    const whole = await findExperiment(db, teamId, experimentId);
    const settled = await withFinishedPasses(db, whole);
    for (const [score, ids] of wanted) {
      const evidence = byScore.get(score) ?? { readings: [] };
      byScore.set(score, evidence);
      const series = await readSeries(db, whole, settled, ids, listed.labelIds);

      if (typeof series !== "string") {
        const counts = series.some((item) => isEnough(gate, current, item));
        evidence.readings.push({ experimentId, createdAt, series, isEnough: counts });
      } else if (caseCount >= enough && !decidingReading(evidence)?.isEnough) {
        evidence.awaited ??= { experimentId, state: series };
      }
    }
  }
  return byScore;
}
