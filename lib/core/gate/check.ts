export const GATE_OUTCOMES = ["holds", "fails", "undecided"] as const;

export type GateOutcome = (typeof GATE_OUTCOMES)[number];

export const EXIT_CODES: Record<GateOutcome, number> = { holds: 0, fails: 1, undecided: 3 };

/** What a check looks at. Programs should use this code, since sentences may be reworded. */
export const CHECK_CODES = [
  "floor",
  "all_pass",
  "must_pass",
  "not_worse",
  "max_drop",
  "strict",
  "coverage",
  "pairing",
  "evaluator_version",
  "earlier_rules",
  "missing_score",
  "ignored",
  "no_evidence",
  "running",
  "stopped",
  "app_version",
] as const;

export type CheckCode = (typeof CHECK_CODES)[number];

export interface GateCheck {
  code: CheckCode;
  outcome: GateOutcome;
  /** The name of the score that the check is about. */
  score?: string;
  /** What was found and, unless the check holds, what to do next. */
  sentence: string;
}

/** A check that lacks evidence, which neither holds nor fails. */
export function undecided(code: CheckCode, sentence: string): GateCheck {
  return { code, outcome: "undecided", sentence };
}

export function gateOutcome(checks: readonly GateCheck[]): GateOutcome {
  if (checks.some(({ outcome }) => outcome === "fails")) return "fails";
  return checks.some(({ outcome }) => outcome === "undecided") ? "undecided" : "holds";
}
