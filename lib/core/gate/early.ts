// A run that has stopped early is a random sample of its cases. A check stands only where the rest could not change it.
import { plural } from "../values/text";
import type { Finding } from "./advice";
import type { CheckCode } from "./check";
import type { ScoredCase } from "./evidence";

export const needsTheRest = (code: CheckCode, fact: string): Finding => ({
  code,
  outcome: "undecided",
  remedy: "run_rest",
  fact: `${fact} The cases that did not run could change that.`,
});

/** The checks that speak of every case. One case can fail them, and no sample can pass them. */
const OF_EVERY_CASE: CheckCode[] = ["all_pass", "strict"];

export function forSample(findings: Finding[], cases: ScoredCase[], mustPass: string[] = []): Finding[] {
  const ran = new Set(cases.map(({ caseId }) => caseId));
  const unrun = mustPass.filter((id) => !ran.has(id)).length;
  const fact = `${plural(unrun, "case that must pass has", "cases that must pass have")} not run.`;
  return [
    ...findings.map((finding) =>
      finding.outcome === "holds" && OF_EVERY_CASE.includes(finding.code)
        ? needsTheRest(finding.code, finding.fact)
        : finding,
    ),
    ...(unrun > 0 ? [{ code: "must_pass", outcome: "undecided", fact, remedy: "run_rest" } as const] : []),
  ];
}
