// A result folder whose scores were given by rules that have changed since.
import type { Case } from "@/lib/core/case/cases";
import { invalid } from "@/lib/core/errors";
import { FIRST_RULES, outdatedRules, SECOND_RULES } from "@/lib/core/evaluator/grading-rules";
import { traitsOf } from "@/lib/core/evaluator/schema";
import type { RunSeries } from "@/lib/core/suite/upload";
import { quote } from "@/lib/core/values/text";
import { splitReasoning } from "@/lib/engine/calls/reasoning";
import { gradeLocally } from "@/lib/engine/grade";
import { seriesOfGrader, type SuiteGrader } from "../config/graders";
import { saveManifest } from "../journal/folder";
import type { Journal } from "../journal/journal";
import { storedSample } from "../journal/stored-sample";

/** Only attempts with tool calls or reasoning look different to a judge since the second edition of the rules. */
function hasToolsOrReasoning(journal: Journal): boolean {
  return journal.slots.flat().some((slot) => {
    if (slot?.status !== "succeeded") return false;
    const { trace, output = "null" } = journal.answerOf(slot);
    const text: unknown = JSON.parse(output);
    const hasReasoning = typeof text === "string" && splitReasoning(text).text !== text;
    return hasReasoning || trace.spans.some(({ kind }) => kind === "tool");
  });
}

/** The earliest result folders do not say which rules graded them. This fills that in, in memory. */
export function fillInRules(journal: Journal): void {
  const unnumbered = journal.manifest.arms
    .flatMap(({ series }) => series)
    .filter((series) => "config" in series)
    .filter(({ rules }) => rules === undefined);
  const isCalled = ({ config }: (typeof unnumbered)[number]) => !traitsOf(config).isFree;
  const areCalledOnesSame = unnumbered.some(isCalled) && !hasToolsOrReasoning(journal);
  for (const series of unnumbered)
    series.rules = isCalled(series) && areCalledOnesSame ? SECOND_RULES : FIRST_RULES;
}

const isOutdated = (series: RunSeries) =>
  "config" in series && outdatedRules(series.config, series.rules) !== undefined;

/** Gives the new scores of each outdated series that the suite can grade for free, and marks the series as current. */
async function* freeScores(journal: Journal, cases: Case[], graders: SuiteGrader[]) {
  for (const [arm, { series: list, repetitions }] of journal.manifest.arms.entries()) {
    const free = list.flatMap((stored, series) => {
      const grader = graders.find(({ name }) => name === stored.name);
      if (!isOutdated(stored) || !grader || !traitsOf(grader.config).isFree) return [];
      list[series] = seriesOfGrader(grader);
      return { series, evaluator: grader.evaluator };
    });

    for (const [slot, state] of free.length > 0 ? (journal.slots[arm] ?? []).entries() : []) {
      const item = cases[Math.floor(slot / repetitions)];
      if (state?.status !== "succeeded" || !item) continue;
      const sample = storedSample(item, journal.answerOf(state));
      for (const { series, evaluator } of free)
        yield { is: "graded" as const, arm, slot, series, grade: await gradeLocally(evaluator, sample) };
    }
  }
}

/** Regrades a baseline without changing its folder, and returns how many scores it gave again. */
export async function gradeAgainInMemory(journal: Journal, cases: Case[], graders: SuiteGrader[]) {
  let count = 0;
  for await (const { arm, slot, series, grade } of freeScores(journal, cases, graders)) {
    journal.slots[arm]?.[slot]?.grades.splice(series, 1, grade);
    count++;
  }
  return count;
}

/** Regrades a run that is being resumed, whose scores must all use the same rules. The journal keeps the earlier ones. */
export async function gradeAgainToResume(
  journal: Journal,
  cases: Case[],
  graders: SuiteGrader[],
): Promise<void> {
  fillInRules(journal);
  const outdated = journal.manifest.arms.flatMap(({ series }) => series).filter(isOutdated);
  const paid = outdated.find(({ name }) =>
    graders.some((grader) => grader.name === name && !traitsOf(grader.config).isFree),
  );
  if (paid)
    throw invalid(
      `${quote(paid.name)} graded the run in ${journal.folder} by earlier rules, so its scores would be mixed. Start a new run.`,
    );
  if (outdated.length === 0) return;

  for await (const entry of freeScores(journal, cases, graders)) journal.write(entry);
  await journal.sync();
  saveManifest(journal.folder, journal.manifest);
}
