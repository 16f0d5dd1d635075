import { usesEarlierRules } from "../compare/earlier-rules";
import { alphaOf, notNeeded } from "../compare/early-stop";
import { pairCases } from "../compare/pairing";
import { isRate, type Definition } from "../score/scores";
import { gapCount } from "../stats/cells";
import { summarize, type Summary } from "../stats/summarize";
import type { Finding } from "./advice";
import { changeOf, checkMaxDrop, checkNotWorse, checkStrict } from "./changes";
import { correctedChange, correctedLevel } from "./corrected";
import { checkCoverage, checkGaps, checkPairing, checkSkipped, scoredShare } from "./coverage";
import { forSample, needsTheRest } from "./early";
import { currentOnly, isGivenLater, type GateEvidence, type GateSeries, type ScoredCase } from "./evidence";
import { checkAllPass, checkFloor, checkFloorOfSample, checkMustPass } from "./floors";
import { isComparable, type GateScore } from "./scores";

/** A score that the candidate has, with its figures on the cases that count. */
interface Measured extends GateScore {
  candidate: GateSeries;
  definition: Definition;
  cases: ScoredCase[];
  summary: Summary;
  alpha: number;
  isEarly: boolean;
}

const wasAskedFor = ({ coverage }: Summary) => coverage.graded + gapCount(coverage) > 0;

function checkScoredShare({ name, rule, cases, summary }: Measured, evidence: GateEvidence): Finding[] {
  if (rule.minCoverage !== undefined) {
    const share = scoredShare(cases, evidence.currentCases?.size);
    return [checkCoverage(evidence.candidate.name, name, share, rule.minCoverage)];
  }
  // A floor or a limit on the drop applies to the whole score, so a few of the cases cannot satisfy it.
  const isHeldWhole = rule.floor !== undefined || rule.maxDrop !== undefined;
  return isHeldWhole ? checkSkipped(name, summary.coverage) : [];
}

function checkOwnStandards({ rule, candidate, definition, cases, summary, isEarly }: Measured): Finding[] {
  const level = correctedLevel(candidate, cases, { definition, summary });
  const checkLevel = isEarly ? checkFloorOfSample : checkFloor;
  const { graded, errored } = summary.coverage;
  return [
    ...(typeof rule.floor === "number" ? [checkLevel(level.definition, level.summary, rule.floor)] : []),
    ...(rule.allPass && graded + errored > 0 ? [checkAllPass(definition, summary)] : []),
    ...checkMustPass(definition, cases, rule.mustPass ?? []),
  ];
}

function checkWithoutBaseline(score: Measured, hasStandard: boolean): Finding[] {
  const { name, rule, definition, summary } = score;
  if (rule.maxDrop !== undefined) {
    const fact = `There is no baseline, so no drop in ${name} can be ruled out.`;
    return [{ code: "max_drop", outcome: "undecided", fact, remedy: "give_baseline" }];
  }
  if (hasStandard || !wasAskedFor(summary)) return [];
  return isRate(definition) ? [checkAllPass(definition, summary)] : checkGaps(name, summary.coverage);
}

/** A new score needs no baseline if it has its own threshold, or passes every time and so cannot be worse. */
function checkNewScore(score: Measured, hasStandard: boolean, baselineName: string): Finding[] {
  const { name, rule, isPrimary, definition, summary } = score;
  if (!isPrimary && rule.maxDrop === undefined) {
    if (hasStandard || !wasAskedFor(summary)) return [];
    const allPass = isRate(definition) && checkAllPass(definition, summary);
    if (allPass && allPass.outcome === "holds") return [allPass];
  }
  const fact = `${baselineName} has no score on ${name} to compare with.`;
  return [{ code: "missing_score", outcome: "undecided", fact, remedy: "grade_baseline" }];
}

function checkChange(score: Measured, baseline: GateSeries, evidence: GateEvidence): Finding[] {
  const { name, rule, candidate, definition, cases, summary, alpha, isEarly } = score;
  const earlier = currentOnly(baseline.cases, evidence.currentCases);
  const { paired } = pairCases(earlier, cases);
  const change = correctedChange(baseline, candidate, cases, changeOf(definition, paired, alpha, isEarly));

  // People label a sample, and often not all of it. Unless the gate names their score, only a drop counts.
  if (isGivenLater(candidate.info) && !score.isNamed)
    return change.observed === "worse" ? [checkNotWorse(change)] : [];

  const findings = checkPairing(pairCases(baseline.cases, candidate.cases), candidate.earlyStop);
  if (rule.minCoverage !== undefined) {
    const share = scoredShare(earlier, evidence.currentCases?.size);
    const coverage = checkCoverage(evidence.baseline?.name ?? "", name, share, rule.minCoverage);
    if (coverage.outcome !== "holds") findings.push({ ...coverage, remedy: "rerun_baseline" });
  }
  const isSkippedByBoth = !wasAskedFor(summary) && change.coverage.baseline.graded === 0;
  if (isSkippedByBoth || (paired.length === 0 && findings.length > 0)) return findings;

  let verdict = rule.maxDrop === undefined ? checkNotWorse(change) : checkMaxDrop(change, rule.maxDrop);
  // At its strict level an early look finds few differences, so finding none settles nothing.
  if (isEarly && score.isPrimary && rule.maxDrop === undefined && change.verdict === "unclear")
    verdict = needsTheRest(verdict.code, verdict.fact);
  // The verdict allows for gaps among the paired cases, but not for those among the unpaired ones.
  const isSettled = paired.length === cases.length && change.verdict !== "unclear";
  return [
    ...findings,
    verdict,
    ...(verdict.outcome === "holds" && !isSettled ? checkGaps(name, summary.coverage) : []),
    ...(rule.strict ? [checkStrict(change, [baseline.cases, cases])] : []),
  ];
}

function otherVersion({ name }: GateScore): Finding {
  const fact = `${name} is not compared, since different versions of it graded the two sides.`;
  return { code: "evaluator_version", outcome: "undecided", fact, remedy: "grade_baseline" };
}

function earlierRules({ name }: GateScore, side: string): Finding {
  const fact = `${side} was graded on ${name} by earlier rules, which may have given other scores.`;
  return { code: "earlier_rules", outcome: "undecided", fact, remedy: "grade_again" };
}

function checkAgainstBaseline(score: Measured, evidence: GateEvidence, hasStandard: boolean): Finding[] {
  const { baseline } = score;
  if (!evidence.baseline) return checkWithoutBaseline(score, hasStandard);
  if (!baseline) return checkNewScore(score, hasStandard, evidence.baseline.name);
  if (usesEarlierRules(baseline.info)) return [earlierRules(score, evidence.baseline.name)];
  return isComparable(score) ? checkChange(score, baseline, evidence) : [otherVersion(score)];
}

/** All the gate's checks of one score. `chances` is among how many the chance of a false alarm is divided. */
export function checkScore(given: GateScore, evidence: GateEvidence, chances: number): Finding[] {
  const { name, rule, candidate, baseline } = given;
  if (!candidate) {
    const fact = `${evidence.candidate.name} has no score on ${name}${baseline ? ", which the baseline has" : ""}.`;
    return [{ code: "missing_score", outcome: "undecided", fact, remedy: "grade_candidate" }];
  }

  if (usesEarlierRules(candidate.info)) return [earlierRules(given, evidence.candidate.name)];

  const definition = { ...candidate.info.definition, name };
  const cases = currentOnly(candidate.cases, evidence.currentCases);
  const alpha = alphaOf(candidate.earlyStop) / chances;
  const isEarly = notNeeded(candidate.earlyStop) > 0;
  const summary = summarize(
    cases.map(({ cells }) => cells),
    definition,
    alpha,
  );
  const score = { ...given, candidate, definition, cases, summary, alpha, isEarly };

  const own = checkOwnStandards(score);
  // `mustPass` alone sets no standard for a run that leaves its cases out.
  const hasStandard = own.length > 0 || rule.floor === "any";
  const findings = [
    ...checkScoredShare(score, evidence),
    ...own,
    ...checkAgainstBaseline(score, evidence, hasStandard),
  ];
  if (!isEarly) return findings;
  if (score.isPrimary && !wasAskedFor(summary))
    findings.push(needsTheRest("coverage", `${name} has skipped every case so far.`));
  return forSample(findings, cases, rule.mustPass);
}
