import { z } from "zod";
import { compareArms } from "@/lib/core/compare/compare-arms";
import { headlineOf } from "@/lib/core/compare/headline";
import { formatPercent } from "@/lib/core/format";
import { checkFloor, checkVerdict, gateOutcome, type GateCheck } from "@/lib/core/gate";
import { id } from "@/lib/core/schemas/common";
import { nearlyEqual } from "@/lib/core/stats/moments";
import { quote } from "@/lib/core/text";
import { findAgent } from "../agents/find-agent";
import { found, useCase, type Context } from "../use-case";
import { currentCases, evidenceFor, type Evidence } from "./evidence";
import { findGate, type PublishGateView } from "./gates";

function checkCoverage(gate: PublishGateView, who: string, evidence: Evidence | undefined): GateCheck {
  const { name, evaluatorVersion } = gate.series;
  const series = evaluatorVersion ? `version ${evaluatorVersion} of ${name}` : name;
  if (!evidence)
    return {
      outcome: "undecided",
      sentence: `${who} has no finished experiment on ${gate.datasetName} with ${series}.`,
    };

  return {
    outcome:
      evidence.covered >= gate.minCoverage || nearlyEqual(evidence.covered, gate.minCoverage)
        ? "holds"
        : "undecided",
    sentence: `${who} has scores on ${formatPercent(evidence.covered)} of the cases of ${gate.datasetName}; it needs ${formatPercent(gate.minCoverage)}.`,
  };
}

function checkAgainstLive(
  gate: PublishGateView,
  own: Evidence | undefined,
  live: Evidence | undefined,
): GateCheck[] {
  const coverage = checkCoverage(gate, "The live deployment", live);
  if (!live || coverage.outcome !== "holds") return [coverage];
  if (!own) return [];

  const { verdict, series } = compareArms(live.arm, own.arm, { primaryKey: gate.key });
  return [
    checkVerdict(
      verdict,
      headlineOf(series, { baseline: "the live deployment", candidate: "This snapshot" }),
    ),
  ];
}

/** Whether a snapshot's content would pass an agent's gate, and the evidence. That is found by content hash. */
export async function releaseOf({ db, teamId }: Context, agentId: string, snapshotId: string) {
  const snapshot = found(
    await db.snapshot.findFirst({ where: { id: snapshotId, teamId }, include: { agent: true } }),
    "snapshot",
  );
  await findAgent(db, teamId, agentId);
  const live = await db.deployment.findFirst({
    where: { agentId },
    orderBy: { number: "desc" },
    include: { snapshot: true },
  });
  const gate = await findGate(db, agentId);
  const { contentHash } = snapshot;
  const about = {
    snapshotId,
    contentHash,
    gate,
    liveId: live?.id ?? null,
    liveSnapshotId: live?.snapshotId ?? null,
  };
  const label = `snapshot #${snapshot.number} of ${quote(snapshot.agent.name)}`;
  if (!gate)
    return {
      ...about,
      label,
      outcome: gateOutcome([]),
      checks: [],
      evidence: [],
      liveExperimentId: null,
      judgeCheck: undefined,
    };

  const current = await currentCases(db, gate);
  const { weighed, counted } = await evidenceFor(db, gate, current, contentHash);
  const differs = !!live && live.snapshot.contentHash !== contentHash;
  const ofLive = differs
    ? (await evidenceFor(db, gate, current, live.snapshot.contentHash)).counted
    : live
      ? counted
      : undefined;

  const checks = [
    checkCoverage(gate, "This snapshot", counted),
    ...(counted && gate.floor !== null ? [checkFloor(gate.definition, counted.summary, gate.floor)] : []),
    ...(gate.notWorse && differs ? checkAgainstLive(gate, counted, ofLive) : []),
  ];
  return {
    ...about,
    label,
    outcome: gateOutcome(checks),
    checks,
    judgeCheck: counted?.arm.series.find(({ key }) => key === gate.key)?.judgeCheck,
    evidence: weighed.map(({ experimentId, createdAt, summary: { figure, interval }, covered }) => ({
      ...{ experimentId, createdAt, figure, interval, covered },
      counts: experimentId === counted?.experimentId,
    })),
    liveExperimentId: ofLive && ofLive.reached >= gate.minCoverage ? ofLive.experimentId : null,
  };
}

export const reviewRelease = useCase({
  permission: "evaluation.read",
  input: z.strictObject({ agentId: id, snapshotId: id }),
  run: ({ agentId, snapshotId }, context) => releaseOf(context, agentId, snapshotId),
});
