import { z } from "zod";
import { toGradeAgain } from "@/lib/core/compare/earlier-rules";
import { gateOutcome, type GateCheck } from "@/lib/core/gate/check";
import { scoredShare } from "@/lib/core/gate/coverage";
import { currentOnly } from "@/lib/core/gate/evidence";
import { summarize } from "@/lib/core/stats/summarize";
import { id } from "@/lib/core/values/schemas";
import { quote } from "@/lib/core/values/text";
import type { Db } from "@/lib/platform/database/client";
import { findAgent } from "../agents/find-agent";
import { configOf } from "../agents/snapshots";
import { editVersion } from "../edit-version";
import { found, useCase, type Context } from "../use-case";
import { pendingEvidenceIn, decidingReading, currentCases, gatedScoresIn, evidenceFor } from "./evidence";
import { findGate } from "./find-gate";
import { gateVersion } from "./gates";
import { releaseChecks, type Release } from "./release-checks";

/** The experiments with the gate's own score, and after them any other that counts for another score. */
async function evidenceRows(db: Db, { gate, own, current }: Release) {
  const counted = gatedScoresIn(gate, own).flatMap(([, evidence]) =>
    evidence.awaited ? [] : (decidingReading(evidence) ?? []),
  );
  const { readings = [] } = own.get(gate.scoreId) ?? {};
  const listed = [...readings, ...counted].filter(
    ({ experimentId }, index, all) => all.findIndex((other) => other.experimentId === experimentId) === index,
  );

  const truncated = await db.attempt.groupBy({
    by: ["experimentId"],
    where: { experimentId: { in: listed.map(({ experimentId }) => experimentId) }, truncated: true },
    _count: true,
  });

  return listed.map((reading) => {
    const { experimentId, createdAt, series } = reading;
    // Without a pass under the current rules, show the figure from the earlier ones.
    const own =
      series.find(({ info }) => info.key === gate.key) ?? series.find(({ id }) => id === gate.scoreId);
    const cases = currentOnly(own?.cases ?? [], current);
    const { figure, interval } = summarize(
      cases.map(({ cells }) => cells),
      gate.definition,
    );
    return {
      experimentId,
      createdAt,
      figure,
      interval,
      truncated: truncated.find((row) => row.experimentId === experimentId)?._count ?? 0,
      covered: scoredShare(cases, current.size),
      counts: readings.includes(reading) && counted.includes(reading),
      countsFor: counted.flatMap((other) =>
        other.experimentId === experimentId ? (other.series[0]?.name ?? []) : [],
      ),
    };
  });
}

/** The experiments that count, and that today's rules can grade again at no cost. */
function outdatedExperimentIds({ gate, own, live }: Release): string[] {
  const ids = [...gatedScoresIn(gate, own), ...gatedScoresIn(gate, live)].flatMap(([, evidence]) => {
    const counted = evidence.awaited ? undefined : decidingReading(evidence);
    const outdated = toGradeAgain({ series: counted?.series.map(({ info }) => info) ?? [] });
    return counted && outdated.some(({ isFree }) => isFree) ? counted.experimentId : [];
  });
  return [...new Set(ids)];
}

/** The evaluators, besides the gate's own, that a new experiment needs for the gate to decide. */
async function otherEvaluatorIds(db: Db, { gate, own, live }: Release): Promise<string[]> {
  const used = [...gatedScoresIn(gate, own), ...gatedScoresIn(gate, live)].flatMap(
    ([, evidence]) => decidingReading(evidence)?.series[0]?.info.evaluator?.id ?? [],
  );
  const evaluators = await db.evaluator.findMany({
    where: { id: { in: used.filter((other) => other !== gate.scoreId) }, archivedAt: null },
    orderBy: { id: "asc" },
  });
  return evaluators.map((evaluator) => evaluator.id);
}

/** The names of the scores, besides the gate's own, that the gate uses or ignores. */
function otherScores({ gate, own, live }: Release): string[] {
  const names = [...own, ...(live ?? [])].flatMap(([score, evidence]) =>
    score === gate.scoreId ? [] : (decidingReading(evidence)?.series[0]?.name ?? []),
  );
  return [...new Set([...names, ...gate.ignore])].sort();
}

export function liveDeployment(db: Db, agentId: string) {
  const where = { agentId };
  return db.deployment.findFirst({ where, orderBy: { number: "desc" }, include: { snapshot: true } });
}

/** Whether a snapshot's content would pass an agent's gate, and the evidence. That is found by content hash. */
export async function releaseOf({ db, teamId }: Context, agentId: string, snapshotId: string) {
  const snapshot = found(
    await db.snapshot.findFirst({ where: { id: snapshotId, teamId }, include: { agent: true } }),
    "snapshot",
  );
  await findAgent(db, teamId, agentId);
  const live = await liveDeployment(db, agentId);
  const gate = await findGate(db, agentId);
  const { contentHash } = snapshot;
  const about = {
    snapshotId,
    contentHash,
    gate,
    gateVersion: gateVersion(gate),
    liveId: live?.id ?? null,
    liveSnapshotId: live?.snapshotId ?? null,
    label: `snapshot #${snapshot.number} of ${quote(snapshot.agent.name)}`,
  };
  if (!gate)
    return {
      ...about,
      outcome: gateOutcome([]),
      checks: [],
      evidence: [],
      liveExperimentId: null,
      awaitedExperimentId: null,
      outdatedExperimentIds: [],
      otherEvaluatorIds: [],
      otherScores: [],
      judgeCheck: undefined,
    };

  const current = await currentCases(db, gate);
  const own = await evidenceFor(db, gate, current, contentHash);
  const isLiveContent = live?.snapshot.contentHash === contentHash;
  const ofLive = isLiveContent
    ? own
    : live && (await evidenceFor(db, gate, current, live.snapshot.contentHash));
  const release: Release = {
    gate,
    current,
    own,
    isLiveContent,
    config: configOf(snapshot),
    live: gate.notWorse && ofLive && !isLiveContent ? ofLive : undefined,
  };

  const checks = releaseChecks(release);
  const liveReading = decidingReading(ofLive?.get(gate.scoreId));
  return {
    ...about,
    outcome: gateOutcome(checks),
    checks,
    evidence: await evidenceRows(db, release),
    liveExperimentId: liveReading?.isEnough ? liveReading.experimentId : null,
    awaitedExperimentId:
      (pendingEvidenceIn(gate, own) ?? pendingEvidenceIn(gate, release.live))?.experimentId ?? null,
    outdatedExperimentIds: outdatedExperimentIds(release),
    otherEvaluatorIds: await otherEvaluatorIds(db, release),
    otherScores: otherScores(release),
    judgeCheck: decidingReading(own.get(gate.scoreId))?.series[0]?.info.judgeCheck,
  };
}

/** The edit version of what a person weighs before publishing: what is live, and how each check came out. */
export const publishVersion = (liveId: string | null, checks: GateCheck[]) =>
  editVersion({ liveId, checks: checks.map(({ code, outcome }) => [code, outcome]) });

export const reviewRelease = useCase({
  permission: "evaluation.read",
  input: z.strictObject({ agentId: id, snapshotId: id }),
  async run({ agentId, snapshotId }, context) {
    const release = await releaseOf(context, agentId, snapshotId);
    return { ...release, publishVersion: publishVersion(release.liveId, release.checks) };
  },
});
