import type { Case } from "@/lib/core/case/cases";
import { looksOf } from "@/lib/core/compare/early-stop";
import { messageOf } from "@/lib/core/errors";
import { isTruncated } from "@/lib/core/experiment/attempts";
import { contextTextOf } from "@/lib/core/trace/context";
import { inRunOrder } from "@/lib/engine/early-stop";
import type { Scorer } from "@/lib/engine/perform-attempt";
import { schedule } from "@/lib/engine/scheduler";
import type { AttemptTask } from "@/lib/engine/store";
import { note } from "@/lib/platform/terminal";
import { abreast } from "./abreast";
import type { RunPlan } from "./config/plan-run";
import { noteNumbers } from "./evaluators/note-numbers";
import { artifactFolder, writeArtifacts } from "./journal/artifacts";
import { filesIn } from "./journal/folder";
import { isDone, Journal, type Answered, type Slot } from "./journal/journal";
import { journalStore, type Listener } from "./journal/journal-store";
import { LineFile } from "./journal/line-file";
import { attemptAt, type NamedAttempt } from "./journal/named-attempt";
import { isPairwise, skipUnpaired } from "./journal/pairs";
import type { EarlierRun } from "./reuse/earlier-run";

function attemptLine({ agent, caseId, repetition, series }: NamedAttempt, answer: Answered): string {
  const { status, output = "null" } = answer;
  const context = contextTextOf(answer.context, answer.trace);
  const { latencyMs, error, errorCode, inputTokens, outputTokens, costUsd } = answer;
  const scores = answer.grades.map((grade, index) => ({
    name: series[index]?.name,
    status: grade?.status,
    value: grade?.status === "graded" ? grade.value : null,
    choice: grade?.status === "graded" ? grade.choice : undefined,
    comment: grade?.comment ?? null,
  }));
  // The output is JSON text already, with every digit of its numbers.
  const rest = JSON.stringify({
    latencyMs,
    error,
    errorCode,
    inputTokens,
    outputTokens,
    costUsd,
    truncated: isTruncated(answer),
    reusedFrom: answer.reusedFrom,
    scores,
  }).slice(1);
  return `${JSON.stringify({ agent, caseId, repetition, status }).slice(0, -1)},"output":${output},${context ? `"context":${context},` : ""}${rest}`;
}

/** Each attempt that is done, in the order of the arms and cases. */
function* doneAttempts(journal: Journal, cases: Case[]): Generator<[NamedAttempt, Slot]> {
  for (const [arm, slots] of journal.slots.entries()) {
    for (const [index, slot] of slots.entries())
      if (isDone(slot)) yield [attemptAt(journal, cases, arm, index), slot];
  }
}

export interface Watcher {
  /** `isNew` is false for what an earlier process did. */
  onAttempt?(attempt: NamedAttempt, answer: Answered, isNew: boolean): void;
  onWait?(until: Date | null): void;
  /** Gives the function that is told what the attempt prints. */
  onStart?(attempt: NamedAttempt): AttemptTask["onLog"];
  /** Is called when no more attempts will be made, even after an error. */
  end?(): void;
}

interface Execution {
  /** Calls at once, for all the arms together. */
  concurrency: number;
  watcher: Watcher;
  stop: AbortSignal;
  earlier?: EarlierRun;
  /** Set if the run is to stop early. It is asked at each look, with the indexes of the cases so far. */
  canStopAt?(taken: number[]): boolean;
}

/** The indexes of the cases in the order of their running, and after how many of them the run looks or ends. */
function stagesOf(journal: Journal, cases: Case[], isLooking: boolean) {
  const { id, choice } = journal.manifest;
  const indexes = [...cases.keys()];
  if (!choice.stopEarly) return { order: indexes, ends: [cases.length] };

  const order = inRunOrder(indexes, id, (index) => cases[index]?.id ?? "");
  // A resumed run has passed the looks before the last case that it began.
  const begun = order.findLastIndex((index) => journal.isBegun(index)) + 1;
  const looks = isLooking ? looksOf(cases.length).filter((look) => look >= begun) : [];
  return { order, ends: [...looks, cases.length] };
}

/** Does what is left of a run, with its arms abreast. Returns the reason if it had to pause. */
export async function execute(
  journal: Journal,
  plan: RunPlan,
  { concurrency, watcher, stop, earlier, canStopAt }: Execution,
): Promise<string | undefined> {
  const { cases, graders } = plan;
  const lines = new LineFile(filesIn(journal.folder).attempts, 0);
  function report(attempt: NamedAttempt, answer: Answered, isNew: boolean) {
    noteNumbers(journal, answer);
    lines.add(attemptLine(attempt, answer));
    watcher.onAttempt?.(attempt, answer, isNew);
  }
  for (const [attempt, slot] of doneAttempts(journal, cases)) report(attempt, journal.answerOf(slot), false);

  let reason: string | undefined;
  const pause = new AbortController();
  const halted = AbortSignal.any([stop, pause.signal]);
  const waits = new Map<number, Date | null>();
  const listener: Listener = {
    onDone: (arm, slot, answer) => report(attemptAt(journal, cases, arm, slot), answer, true),
    onStart: (arm, slot) => watcher.onStart?.(attemptAt(journal, cases, arm, slot)),
    onArtifacts(arm, slot, result) {
      const attempt = attemptAt(journal, cases, arm, slot);
      try {
        writeArtifacts(artifactFolder(journal.folder, attempt), result, result.artifacts ?? new Map());
      } catch (error) {
        note(`The files of ${attempt.label} could not all be kept: ${messageOf(error)}`);
      }
    },
    onCommit(arm, { pauseReason, waitingUntil }) {
      reason ??= pauseReason;
      if (reason) pause.abort();
      lines.flush();
      watcher.onWait?.([...waits.set(arm, waitingUntil).values()].find(Boolean) ?? null);
    },
  };

  function runArm(
    index: number,
    order: number[],
    share: () => number,
    arePairsReady: boolean,
  ): Promise<void> {
    const { agent, series } = plan.arms[index] as RunPlan["arms"][number];
    const scorers = series.map(({ name: column }, at): Scorer => {
      const evaluator = graders[at]?.evaluator;
      return evaluator ? { seriesId: String(at), evaluator } : { seriesId: String(at), column };
    });
    const asked = graders.flatMap(({ evaluator }, at) =>
      isPairwise(series[at]) && !arePairsReady
        ? []
        : { seriesId: String(at), evaluator, isUntried: journal.isUntried(index, at) },
    );
    return schedule(
      { agent, isUntried: journal.isUntried(index), scorers, graders: asked, concurrency: share },
      journalStore(journal, plan, index, { order, listener, findGrading: earlier?.findGrading }),
      halted,
    ).catch((error: unknown) => (pause.abort(), Promise.reject(error)));
  }

  function reportDone(slots: [arm: number, slot: number][] = []) {
    for (const [arm, slot] of slots) {
      const state = journal.slots[arm]?.[slot];
      if (isDone(state)) listener.onDone(arm, slot, journal.answerOf(state));
    }
  }

  const { order, ends } = stagesOf(journal, cases, !!canStopAt);
  for (const end of ends) {
    const taken = order.slice(0, end);
    const runArms = (arePairsReady: boolean) =>
      abreast(plan.arms.length, concurrency, (index, share) => runArm(index, taken, share, arePairsReady));
    reportDone(earlier?.copyAttempts(journal, taken));
    await runArms(false);
    if (!halted.aborted && plan.arms[0]?.series.some(isPairwise)) {
      reportDone(skipUnpaired(journal, taken));
      await runArms(true);
    }
    if (halted.aborted) break;
    if (end === cases.length || !canStopAt?.(taken)) continue;
    if (!journal.hasStoppedEarly) journal.write({ is: "stopped", arm: 0 });
    break;
  }
  await journal.sync();
  lines.close();
  return reason;
}
