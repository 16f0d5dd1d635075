import { kindOf, traitsOf, type AgentConfig } from "@/lib/core/agent/schema";
import { RELEASE_ADVICE } from "@/lib/core/gate/advice";
import { undecided, type GateCheck } from "@/lib/core/gate/check";
import { decideGate } from "@/lib/core/gate/decide-gate";
import { isGivenLater, type GateSide } from "@/lib/core/gate/evidence";
import type { GateRules } from "@/lib/core/gate/rules";
import { pendingEvidenceIn, decidingReading, gatedScoresIn, type Evidence } from "./evidence";
import type { PublishGateView } from "./find-gate";

export interface Release {
  gate: PublishGateView;
  config: AgentConfig;
  current: Map<string, string>;
  own: Evidence;
  /** Set if the gate compares with a live deployment whose content differs. */
  live?: Evidence;
  isLiveContent: boolean;
}

const OWN = "This snapshot";
const LIVE = "The live deployment";

/** Requires an app to declare a version. Without one, evidence of any age would count for today's build. */
function checkVersion(config: AgentConfig): GateCheck[] {
  const settings: { kind?: unknown; version?: unknown } = traitsOf(config).suiteSettings ?? config;
  if (!kindOf(settings).callsApp || settings.version) return [];
  return [
    undecided(
      "app_version",
      "This app declares no version, so no experiment can be tied to the build that you would release. Edit the agent, give it a version such as its commit, and run that snapshot.",
    ),
  ];
}

/** Says why a side has no usable evidence yet. */
function checkHasEvidence(gate: PublishGateView, who: string, evidence: Evidence): GateCheck[] {
  const awaited = pendingEvidenceIn(gate, evidence);
  if (awaited?.state === "running")
    return [undecided("running", `${who} has a newer experiment that is still running. Wait for it.`)];
  if (awaited)
    return [
      undecided(
        "stopped",
        `${who} has a newer experiment that was stopped before its end. Resume it, or run another.`,
      ),
    ];
  if (decidingReading(evidence.get(gate.scoreId))) return [];

  const { name, evaluatorVersion } = gate.series;
  const score = evaluatorVersion ? `version ${evaluatorVersion} of ${name}` : name;
  return [
    undecided(
      "no_evidence",
      `${who} has no finished experiment on ${gate.datasetName} with ${score}. Run one.`,
    ),
  ];
}

function rulesOf({ gate, own, isLiveContent }: Release): GateRules {
  const { scoreId, series, floor, minCoverage, notWorse, ignored } = gate;
  const others = gatedScoresIn(gate, own).flatMap(([id, evidence]) => {
    const counted = decidingReading(evidence);
    const first = counted?.series[0];
    if (id === scoreId || !first || isGivenLater(first.info)) return [];
    const { name } = first;
    return [
      // The live content cannot be worse than itself.
      ...(notWorse && isLiveContent ? [{ id, name, floor: "any" as const }] : []),
      // The dataset has changed since this score was last graded.
      ...(counted?.isEnough ? [] : [{ id, name, minCoverage }]),
    ];
  });
  return [
    { id: scoreId, name: series.name, floor: floor ?? "any", minCoverage },
    ...others,
    ...ignored.map((score) => ({ ...score, ignore: true })),
  ];
}

export function releaseChecks(release: Release): GateCheck[] {
  const { gate, config, current, own, live } = release;
  const ofVersion = checkVersion(config);
  if (ofVersion.length > 0) return ofVersion;

  const obstacles = [
    ...checkHasEvidence(gate, OWN, own),
    ...(live ? checkHasEvidence(gate, LIVE, live) : []),
  ];
  const isReady = (side: Evidence) =>
    !side.get(gate.scoreId)?.awaited && !!decidingReading(side.get(gate.scoreId));
  if (!isReady(own)) return obstacles;

  // The evidence so far can already fail. Until the live deployment has evidence, only the gate's own score can.
  const baseline = live && isReady(live) ? live : undefined;
  const isIn = (score = "") =>
    score === gate.scoreId || (baseline === live && [own, live].every((side) => !side?.get(score)?.awaited));
  const sideOf = (name: string, side: Evidence): GateSide => ({
    name,
    series: [...side].flatMap(
      ([score, evidence]) => (isIn(score) && decidingReading(evidence)?.series) || [],
    ),
  });

  const evidence = {
    candidate: sideOf(OWN, own),
    baseline: baseline && sideOf(LIVE, baseline),
    primaryId: gate.scoreId,
    currentCases: current,
  };
  const rules = rulesOf(release).filter(({ id }) => isIn(id));
  return [...decideGate(evidence, rules, RELEASE_ADVICE).checks, ...obstacles];
}
