import { usesEarlierRules } from "../compare/earlier-rules";
import { isGivenLater, type GateEvidence, type GateSeries } from "./evidence";
import { refersTo, type GateRules, type ScoreRule } from "./rules";

/** One score as the gate sees it: what is asked of it, and each side's series. */
export interface GateScore {
  name: string;
  isPrimary: boolean;
  rule: ScoreRule;
  /** Whether the gate has a rule for this score. */
  isNamed: boolean;
  candidate?: GateSeries;
  baseline?: GateSeries;
}

/** Of an evaluator's versions, the last one that graded both sides counts, or else each side's last. */
function matchVersions(id: string, { candidate, baseline }: GateEvidence) {
  const [own = [], others = []] = [candidate, baseline].map((side) => {
    const all = side?.series.filter((series) => series.id === id) ?? [];
    const current = all.filter(({ info }) => !usesEarlierRules(info));
    return current.length > 0 ? current : all;
  });
  const twinOf = ({ info }: GateSeries) => others.find((other) => other.info.key === info.key);
  const shared = own.findLast(twinOf);
  return shared
    ? { candidate: shared, baseline: twinOf(shared) }
    : { candidate: own.at(-1), baseline: others.at(-1) };
}

/** A later rule's settings override an earlier one's. */
function merged(rules: ScoreRule[]): ScoreRule {
  const settings = rules.flatMap((rule) => Object.entries(rule));
  return Object.fromEntries(settings.filter(([, value]) => value !== undefined));
}

export function isComparable({ candidate, baseline }: GateScore): boolean {
  return !!candidate && candidate.info.key === baseline?.info.key;
}

/** Every score that either side has or that a rule names, the primary one first. */
export function scoresOf(evidence: GateEvidence, rules: GateRules): GateScore[] {
  const all = [...evidence.candidate.series, ...(evidence.baseline?.series ?? [])];
  const present = all
    .filter((series, index) => all.findIndex(({ id }) => id === series.id) === index)
    .sort((a, b) => Number(b.id === evidence.primaryId) - Number(a.id === evidence.primaryId));

  const scores = present.flatMap((series) => {
    const named = rules.filter((rule) => refersTo(rule, series));
    const score = {
      name: series.name,
      isPrimary: false,
      rule: merged(named),
      isNamed: named.length > 0,
      ...matchVersions(series.id, evidence),
    };
    return isGivenLater(series.info) && !score.isNamed && !isComparable(score) ? [] : score;
  });
  const absent = rules
    .filter((rule) => !rule.ignore && !present.some((series) => refersTo(rule, series)))
    .map((rule) => ({ name: rule.name, isPrimary: false, rule, isNamed: true }));

  const primary = scores.find(({ rule }) => !rule.ignore);
  return [...scores.map((score) => ({ ...score, isPrimary: score === primary })), ...absent];
}
