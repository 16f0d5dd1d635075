import { LRUCache } from "lru-cache";
import type { Case } from "@/lib/core/case/cases";
import { statusOfFailure } from "@/lib/core/experiment/attempts";
import type { Grade } from "@/lib/core/score/scores";
import { addCosts, type Cost } from "@/lib/core/spend/spend";
import { contextToStore } from "@/lib/core/trace/context";
import { stringifyJson } from "@/lib/core/values/json";
import { usedBy, type Charge } from "@/lib/engine/calls/charge";
import type { Sample } from "@/lib/engine/evaluators/sample";
import { RecentSamples } from "@/lib/engine/recent-samples";
import type { Invoked, FindHidden } from "@/lib/engine/restorable-secrets";
import type { AttemptTask, Commit, FinishedAttempt, Store } from "@/lib/engine/store";
import { secretHeaderOf } from "../config/endpoints";
import type { RunPlan } from "../config/plan-run";
import { gradesOf, isDone, type Answered, type Journal, type Slot } from "./journal";
import { baselineSlot, isPairwise } from "./pairs";
import { storedSample } from "./stored-sample";

function costOf(charges: Charge[] = []): Cost | undefined {
  const costs = charges.map(({ costUsd }) => ({ calls: 1, unpriced: Number(costUsd === null), costUsd }));
  return costs.length > 0 ? addCosts(costs) : undefined;
}

const UNREPORTED_BYTES = 16 * 2 ** 20;

export function answeredBy(
  { answer, trace, latencyMs, ...calls }: Invoked,
  scores: FinishedAttempt["scores"],
): Answered {
  const { inputTokens, outputTokens, costUsd } = usedBy(calls);
  const [failure, given] = "failure" in answer ? [answer.failure] : [undefined, answer];
  return {
    status: failure ? statusOfFailure(failure) : "succeeded",
    output: given && stringifyJson(given.output),
    context: contextToStore(given?.context, trace),
    errorCode: failure?.code ?? null,
    error: failure?.message ?? null,
    trace,
    latencyMs,
    inputTokens,
    outputTokens,
    costUsd,
    grades: scores.map(({ grade }) => grade),
  };
}

export interface Listener {
  /** Called when an attempt has its output and every score. */
  onDone(arm: number, slot: number, answer: Answered): void;
  onCommit(arm: number, commit: Commit): void;
  onStart(arm: number, slot: number): AttemptTask["onLog"];
  onArtifacts(arm: number, slot: number, result: Invoked): void;
}

interface Work {
  /** The indexes of the cases to do, in order. */
  order: number[];
  listener: Listener;
  findGrading?(arm: number, slot: number, series: number, sample: Sample): Grade | undefined;
}

/** The scheduler's store for one arm. An attempt's id is its slot, and a series' id is its index. */
export function journalStore(
  journal: Journal,
  { suite, cases, arms, graders }: RunPlan,
  arm: number,
  { order, listener, findGrading }: Work,
): Store {
  const { repetitions = 1, recorded } = arms[arm] ?? {};
  const slots = journal.slots[arm] ?? [];
  const caseAt = (slot: number) => cases[Math.floor(slot / repetitions)] as Case;

  // These lists are used as stacks, so the first slot comes last.
  const own = order.flatMap((index) =>
    Array.from({ length: repetitions }, (_, n) => index * repetitions + n),
  );
  const where = (holds: (slot: Slot | undefined) => boolean) =>
    own.filter((slot) => holds(slots[slot])).reverse();
  const queued = where((slot) => !slot);
  const ungraded = graders.map((_, series) => where((slot) => slot?.grades[series] === null));
  const take = (stack: number[] | undefined, count: number) =>
    stack?.splice(Math.max(0, stack.length - count)).reverse() ?? [];

  // No secret is written down, so a run that is resumed reads them from the suite again.
  const isFromOtherCommit = arms.some(({ against }) => against === arm);
  const hiddenTexts = new Map<number, string[]>();
  const hiddenInSuite: FindHidden = (_, name) => secretHeaderOf(suite, name);
  const hiddenAt =
    (slot: number): FindHidden =>
    (place, name) =>
      hiddenTexts.get(slot)?.[place] ?? (isFromOtherCommit ? undefined : hiddenInSuite(place, name));

  const recent = new RecentSamples();
  const sampleAt = (slot: number) =>
    recent.take([String(slot)])[0] ??
    storedSample(caseAt(slot), journal.answerOf(slots[slot] as Slot), hiddenAt(slot));

  // An attempt is reported whole once it has its last score.
  const unreported = new LRUCache<number, Answered>({ maxSize: UNREPORTED_BYTES });
  function answerAt(slot: number): Answered {
    const stored = slots[slot] as Slot;
    const answer = unreported.get(slot);
    return answer ? { ...answer, grades: gradesOf(stored) } : journal.answerOf(stored);
  }

  function store({ attempts, gradings }: Commit): [slot: number, answer?: Answered][] {
    const touched: [number, Answered?][] = [];
    for (const attempt of attempts) {
      const { attemptId, result, scores } = attempt;
      recent.add(attempt);
      const slot = Number(attemptId);
      const userSpent = costOf(result.userCharges);
      if (result.status === "returned") {
        journal.write({ is: "unsent", arm, slots: [slot], wasRefused: result.wasRefused, userSpent });
        queued.push(slot);
        continue;
      }
      if (result.hiddenTexts) hiddenTexts.set(slot, result.hiddenTexts);
      if (result.artifacts) listener.onArtifacts(arm, slot, result);
      const answer = answeredBy(result, scores);
      const sizeBefore = journal.size;
      journal.write({ is: "answered", arm, slot, answer, spent: costOf(result.charges), userSpent });
      if (answer.grades.includes(null)) unreported.set(slot, answer, { size: journal.size - sizeBefore });
      for (const [series, grade] of answer.grades.entries()) if (grade === null) ungraded[series]?.push(slot);
      touched.push([slot, answer]);
    }

    for (const { scoreId, result } of gradings) {
      const [slot, series] = scoreId.split(" ");
      const place = { arm, slot: Number(slot), series: Number(series) };
      journal.write(
        result.status === "returned"
          ? { is: "unasked", ...place, wasRefused: result.wasRefused }
          : {
              is: "graded",
              ...place,
              grade: result.grade,
              spent: costOf(result.charges),
              isReused: result.isReused,
            },
      );
      if (result.status === "returned") ungraded[place.series]?.push(place.slot);
      else if (isDone(slots[place.slot])) touched.push([place.slot]);
    }
    return touched.filter(([slot]) => isDone(slots[slot]));
  }

  return {
    async commit(commit) {
      const sizeBefore = journal.size;
      const done = store(commit);
      const sent = take(queued, commit.wanted.attempts);
      if (sent.length > 0) journal.write({ is: "sent", arm, slots: sent });
      const gradings = commit.wanted.gradings.flatMap(({ seriesId, count }) =>
        take(ungraded[Number(seriesId)], count).map((slot) => {
          journal.write({ is: "asked", arm, slot, series: Number(seriesId) });
          let sample = sampleAt(slot);
          const other = isPairwise(arms[arm]?.series[Number(seriesId)]) && baselineSlot(journal, arm, slot);
          if (other)
            sample = {
              ...sample,
              baseline: storedSample(caseAt(slot), journal.answerOf(other), hiddenInSuite),
            };
          const reused = findGrading?.(arm, slot, Number(seriesId), sample);
          return { scoreId: `${slot} ${seriesId}`, seriesId, sample, reused };
        }),
      );
      if (journal.size > sizeBefore) await journal.sync();

      for (const [slot, answer] of done) {
        listener.onDone(arm, slot, answer ?? answerAt(slot));
        unreported.delete(slot);
      }
      listener.onCommit(arm, commit);
      const attempts = sent.map((slot) => ({
        attemptId: String(slot),
        case: caseAt(slot),
        earlier: journal.earlierTrace(arm, slot),
        onLog: listener.onStart(arm, slot),
        recording: recorded?.find(caseAt(slot).id, (slot % repetitions) + 1),
      }));
      return { attempts, gradings, stop: false };
    },
  };
}
