// Takes unchanged attempts and gradings from earlier result folders.
import { cpSync, existsSync } from "node:fs";
import type { Case } from "@/lib/core/case/cases";
import type { Grade } from "@/lib/core/score/scores";
import { addCosts, type Cost } from "@/lib/core/spend/spend";
import { groupBy } from "@/lib/core/values/group-by";
import { stringifyJson } from "@/lib/core/values/json";
import type { Sample } from "@/lib/engine/evaluators/sample";
import { findSameGrading } from "@/lib/engine/reuse";
import { seriesOfGrader } from "../config/graders";
import type { RunPlan } from "../config/plan-run";
import { configHashOf } from "../evidence/arm-evidence";
import { readRun } from "../evidence/baseline";
import { artifactFolder } from "../journal/artifacts";
import type { Journal, Slot } from "../journal/journal";
import { attemptAt } from "../journal/named-attempt";
import { baselineSlot } from "../journal/pairs";
import { storedSample } from "../journal/stored-sample";
import type { ArmMatch } from "./match-arms";

/** For each case, the index of the earlier one that gave its agent the same. No earlier case serves two. */
function matchCases(cases: Case[], earlier: Case[], isValidated: boolean): (number | undefined)[] {
  // A validation command reads the metadata too.
  const keyOf = ({ input, spec, metadata }: Case) =>
    stringifyJson([input, spec.maxTurns ?? null, spec.workspace ?? null, isValidated && metadata]);
  const keys = cases.map(keyOf);
  const earlierKeys = earlier.map(keyOf);
  const byId = new Map(earlier.map(({ id }, index) => [id, index]));
  const same = cases.map(({ id }, index) => {
    const other = byId.get(id);
    return other !== undefined && earlierKeys[other] === keys[index] ? other : undefined;
  });

  // A case whose id has changed is known by its input alone.
  const taken = new Set(same);
  const left = [...earlier.keys()].filter((index) => !taken.has(index)).reverse();
  const free = groupBy(left, (index) => earlierKeys[index]);
  return same.map((other, index) => other ?? free.get(keys[index])?.pop());
}

interface Source {
  folder: string;
  matches: ArmMatch[];
}

async function openEarlierRun({ folder, matches }: Source, plan: RunPlan) {
  const { journal: earlier, cases } = await readRun(folder);
  const { arms, createdAt, validationHash } = earlier.manifest;
  const caseMatches = matchCases(plan.cases, cases, !!validationHash);
  const seriesIn = plan.graders.map((grader) => {
    const hash = configHashOf(seriesOfGrader(grader));
    return arms.map(({ series }) => series.findIndex((other) => configHashOf(other) === hash));
  });

  /** The earlier arm's attempt at the same case and repetition, if it has an output. */
  function counterpart(arm: number, slot: number, source = -1) {
    const repetitions = plan.arms[arm]?.repetitions ?? 1;
    const caseIndex = caseMatches[Math.floor(slot / repetitions)];
    const repetition = slot % repetitions;
    const state = caseIndex === undefined ? undefined : earlier.slotsOf(source, caseIndex)[repetition];
    if (caseIndex === undefined || state?.status !== "succeeded") return undefined;
    return { state, caseIndex, slot: caseIndex * (arms[source]?.repetitions ?? 0) + repetition };
  }

  function copy(journal: Journal, arm: number, slot: number): void {
    const source = matches[arm]?.source;
    const found = counterpart(arm, slot, source);
    if (!found || source === undefined) return;

    const files = artifactFolder(folder, attemptAt(earlier, cases, source, found.slot));
    if (existsSync(files))
      cpSync(files, artifactFolder(journal.folder, attemptAt(journal, plan.cases, arm, slot)), {
        recursive: true,
      });
    const answer = earlier.answerOf(found.state);
    const grades = plan.graders.map(() => null);
    journal.write({
      is: "answered",
      arm,
      slot,
      answer: { ...answer, grades, reusedFrom: answer.reusedFrom ?? createdAt },
    });
  }

  return {
    /** Copies each attempt of these cases that has a match and is not begun, and gives the arm and slot of each copy. */
    copyAttempts(journal: Journal, caseIndexes: number[]): [arm: number, slot: number][] {
      const empty = plan.arms.flatMap(({ repetitions }, arm) =>
        caseIndexes.flatMap((index) =>
          journal
            .slotsOf(arm, index)
            .flatMap((state, n): [number, number][] => (state ? [] : [[arm, index * repetitions + n]])),
        ),
      );
      for (const [arm, slot] of empty) copy(journal, arm, slot);
      return empty.filter(([arm, slot]) => journal.slots[arm]?.[slot]);
    },

    /** A grading of the same, whichever of the earlier arms gave that output. */
    findGrading(arm: number, slot: number, series: number, sample: Sample): Grade | undefined {
      const evaluator = plan.graders[series]?.evaluator;
      if (!evaluator?.endpoint) return undefined;
      const sources = new Set([matches[arm]?.source ?? 0, ...arms.keys()]);
      const graded = [...sources].flatMap((source) => {
        const found = counterpart(arm, slot, source);
        const grade = found?.state.grades[seriesIn[series]?.[source] ?? -1];
        if (!found || grade === "asked" || grade?.status !== "graded") return [];
        const item = cases[found.caseIndex] as Case;
        const other = sample.baseline && baselineSlot(earlier, source, found.slot);
        const baseline = other && storedSample(item, earlier.answerOf(other));
        return { grade, sample: { ...storedSample(item, earlier.answerOf(found.state)), baseline } };
      });
      return findSameGrading(evaluator, sample, graded)?.grade;
    },

    matchOf: (arm: number, slot: number) => counterpart(arm, slot, matches[arm]?.source)?.state,
    close: () => earlier.close(),
  };
}

/** Each attempt or grading comes from the first of these runs that has it. */
export async function openEarlierRuns(sources: Source[], plan: RunPlan) {
  const runs = await Promise.all(sources.map((source) => openEarlierRun(source, plan)));
  const firstOf = <Found>(find: (run: (typeof runs)[number]) => Found | undefined) =>
    runs.reduce<Found | undefined>((found, run) => found ?? find(run), undefined);

  return {
    copyAttempts: (journal: Journal, caseIndexes: number[]) =>
      runs.flatMap((run) => run.copyAttempts(journal, caseIndexes)),
    findGrading: (arm: number, slot: number, series: number, sample: Sample) =>
      firstOf((run) => run.findGrading(arm, slot, series, sample)),

    /** What the attempts of these cases that have a match cost when they were made, each as one call. */
    costOfMatches(caseIndexes: number[]): Cost {
      const states = plan.arms.flatMap(({ repetitions }, arm) =>
        caseIndexes.flatMap((index) =>
          Array.from({ length: repetitions }, (_, n) =>
            firstOf((run) => run.matchOf(arm, index * repetitions + n)),
          ),
        ),
      );
      const costOf = ({ costUsd }: Slot) => ({ calls: 1, unpriced: Number(costUsd === null), costUsd });
      return addCosts(states.flatMap((state) => (state ? costOf(state) : [])));
    },

    close: () => runs.forEach((run) => run.close()),
  };
}

export type EarlierRun = Awaited<ReturnType<typeof openEarlierRuns>>;
