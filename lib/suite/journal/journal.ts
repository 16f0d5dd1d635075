import { closeSync, existsSync, openSync } from "node:fs";
import { invalid } from "@/lib/core/errors";
import { isTruncated, type AttemptStatus, type FailureCode } from "@/lib/core/experiment/attempts";
import type { Grade } from "@/lib/core/score/scores";
import { addCosts, type Cost } from "@/lib/core/spend/spend";
import { sum } from "@/lib/core/stats/moments";
import type { Trace } from "@/lib/core/trace/schema";
import { upgradeTrace } from "@/lib/core/trace/upgrade";
import type { Figures } from "@/lib/engine/evaluators/sample";
import type { ByteRange } from "@/lib/files/lines";
import { filesIn, type Manifest } from "./folder";
import { LineFile, linesIn, readLine } from "./line-file";

/** What came of one attempt. `output` and `context` are JSON text, and the context may be in the trace instead. */
export interface Answered extends Figures {
  status: "succeeded" | "failed" | "indeterminate";
  output?: string;
  context?: string;
  errorCode: FailureCode | null;
  error: string | null;
  trace: Trace;
  /** One grade for each series, if there is an output. Null means that a judge is still to be asked. */
  grades: (Grade | null)[];
  /** Set if it is a copy of an earlier run's: when that began. */
  reusedFrom?: string;
}

/** A line of the journal. A slot is a case's index times the repetitions, plus the repetition's index. */
export type Entry = { arm: number } & (
  | { is: "sent" | "unsent"; slots: number[]; wasRefused?: true; userSpent?: Cost }
  | { is: "answered"; slot: number; answer: Answered; spent?: Cost; userSpent?: Cost }
  | { is: "asked" | "unasked"; slot: number; series: number; wasRefused?: true }
  | { is: "graded"; slot: number; series: number; grade: Grade; spent?: Cost; isReused?: true }
  | { is: "retried"; slot: number; series: number }
  /** The cases that have no attempt so far are not needed, in any arm, unless more are sent after all. */
  | { is: "stopped" }
);

/** An attempt with none of its text, which stays in the journal at `span`. */
export interface Slot extends Figures {
  status: AttemptStatus;
  span?: ByteRange;
  errorCode?: FailureCode | null;
  /** How long its simulated user took. */
  userMs?: number;
  truncated?: boolean;
  isReused?: boolean;
  grades: (Grade | "asked" | null)[];
  /** By series: how often it has been tried. Unset until one is asked for apart from the attempt. */
  tries?: number[];
}

export const NO_FIGURES: Figures = { latencyMs: null, inputTokens: null, outputTokens: null, costUsd: null };

const SENT: Slot = Object.freeze({ status: "invoking", grades: [], ...NO_FIGURES });

export const isDone = (slot: Slot | undefined): slot is Slot =>
  !!slot && slot.status !== "invoking" && slot.grades.every((grade) => grade !== null && grade !== "asked");

function isOutcome(entry: Entry): boolean {
  if (entry.is === "answered") return entry.answer.status !== "indeterminate" && !entry.answer.reusedFrom;
  if (entry.is === "graded") return entry.grade.status !== "skipped" && !entry.isReused;
  return "wasRefused" in entry && !!entry.wasRefused;
}

/** A run's journal, and the state that its entries add up to. Every other result file is made from it. */
export class Journal {
  /** By arm. A slot that has not been sent is empty. */
  readonly slots: (Slot | undefined)[][];
  spent: Cost = { calls: 0, unpriced: 0, costUsd: null };
  /** How many bytes of the journal are whole lines. */
  size = 0;
  hasStoppedEarly = false;
  reusedGradings = 0;
  /** By arm: what its simulated user cost. It is part of `spent`. */
  readonly userSpent: Cost[] = [];
  /** By arm and slot: the last try of an attempt that failed, and is to be made again. */
  readonly #failed = new Map<string, Slot>();
  readonly #tried = new Set<string>();
  #file?: LineFile;
  #reader?: number;

  private constructor(
    readonly folder: string,
    readonly manifest: Manifest,
  ) {
    this.slots = manifest.arms.map(({ repetitions }) =>
      Array.from<Slot | undefined>({ length: manifest.caseCount * repetitions }),
    );
  }

  static async read(folder: string, manifest: Manifest): Promise<Journal> {
    const journal = new Journal(folder, manifest);
    const file = filesIn(folder).journal;
    let number = 0;
    for await (const [line, span] of existsSync(file) ? linesIn(file) : []) {
      number++;
      try {
        journal.#apply(JSON.parse(line) as Entry, span);
      } catch {
        throw invalid(`${file}:${number}: This line is damaged.`);
      }
    }
    return journal;
  }

  #apply(entry: Entry, span: ByteRange): void {
    const slots = this.slots[entry.arm] ?? [];
    this.size = span[0] + span[1] + 1;
    if ("spent" in entry && entry.spent) this.spent = addCosts([this.spent, entry.spent]);
    if ("userSpent" in entry && entry.userSpent) {
      this.spent = addCosts([this.spent, entry.userSpent]);
      this.userSpent[entry.arm] = addCosts([this.userSpent[entry.arm] ?? [], entry.userSpent].flat());
    }
    if (isOutcome(entry)) this.#tried.add(`${entry.arm} ${"series" in entry ? entry.series : ""}`);
    if (entry.is === "stopped") return void (this.hasStoppedEarly = true);
    // Once work goes on, the look is taken again.
    if (entry.is === "sent" || entry.is === "unsent" || entry.is === "answered") this.hasStoppedEarly = false;
    if (entry.is === "graded" && entry.isReused) this.reusedGradings++;
    if ("slots" in entry)
      return entry.slots.forEach((slot) => {
        if (slots[slot]?.status === "failed") this.#failed.set(`${entry.arm} ${slot}`, slots[slot]);
        slots[slot] = entry.is === "sent" ? SENT : undefined;
      });

    if (entry.is === "answered") {
      const { status, latencyMs, inputTokens, outputTokens, costUsd, grades, errorCode } = entry.answer;
      const trace = upgradeTrace(entry.answer.trace, { withBodies: false });
      const ofUser = trace.spans.filter(({ code }) => code === "simulated_user");
      this.#failed.delete(`${entry.arm} ${entry.slot}`);
      slots[entry.slot] = {
        status,
        span,
        isReused: !!entry.answer.reusedFrom,
        errorCode,
        userMs: sum(ofUser.map(({ startMs = 0, endMs = 0 }) => endMs - startMs)),
        truncated: isTruncated({ status, trace }),
        latencyMs,
        inputTokens,
        outputTokens,
        costUsd,
        grades: [...grades],
      };
      return;
    }

    const slot = slots[entry.slot] as Slot;
    const tries = (slot.tries ??= slot.grades.map((grade) => Number(grade !== null)));
    tries[entry.series] =
      (tries[entry.series] ?? 0) +
      Number(entry.is === "asked") -
      Number(entry.is === "unasked" && !entry.wasRefused);
    slot.grades[entry.series] = entry.is === "graded" ? entry.grade : entry.is === "asked" ? "asked" : null;
  }

  /** Whether no call of the arm's agent, or of one of its evaluators, has been answered or refused. */
  isUntried(arm: number, series?: number): boolean {
    return !this.#tried.has(`${arm} ${series ?? ""}`);
  }

  earlierTrace(arm: number, slot: number): Trace | undefined {
    const failed = this.#failed.get(`${arm} ${slot}`);
    return failed && this.answerOf(failed).trace;
  }

  /** The slots of one case in one arm, by repetition. */
  slotsOf(arm: number, caseIndex: number): (Slot | undefined)[] {
    const repetitions = this.manifest.arms[arm]?.repetitions ?? 0;
    return this.slots[arm]?.slice(caseIndex * repetitions, (caseIndex + 1) * repetitions) ?? [];
  }

  isBegun(caseIndex: number): boolean {
    return this.slots.some((_, arm) => this.slotsOf(arm, caseIndex).some(Boolean));
  }

  /** The indexes of the cases that count: all of them or, after an early stop, those that ran. */
  neededCases(): number[] {
    const all = Array.from({ length: this.manifest.caseCount }, (_, index) => index);
    return this.hasStoppedEarly ? all.filter((index) => this.isBegun(index)) : all;
  }

  /** How many attempts of these cases are not done. */
  countLeft(caseIndexes = this.neededCases()): number {
    const leftOf = (arm: number) =>
      sum(caseIndexes.map((index) => this.slotsOf(arm, index).filter((slot) => !isDone(slot)).length));
    return sum(this.slots.map((_, arm) => leftOf(arm)));
  }

  /** The entry is on disk once `sync` has returned. The caller holds the folder's lock. */
  write(entry: Entry): void {
    this.#file ??= new LineFile(filesIn(this.folder).journal, this.size);
    this.#apply(entry, this.#file.add(JSON.stringify(entry)));
  }

  async sync(): Promise<void> {
    await this.#file?.sync();
  }

  /** Closes the journal. Reading an answer afterwards opens it again. */
  close(): void {
    this.#file?.close();
    if (this.#reader !== undefined) closeSync(this.#reader);
    this.#file = this.#reader = undefined;
  }

  answerOf(slot: Slot): Answered {
    this.#file?.flush();
    this.#reader ??= openSync(filesIn(this.folder).journal, "r");
    const { answer } = JSON.parse(readLine(this.#reader, slot.span ?? [0, 0])) as { answer: Answered };
    return {
      ...answer,
      trace: upgradeTrace(answer.trace),
      grades: gradesOf(slot),
    };
  }
}

export const gradesOf = ({ grades }: Slot) => grades.map((grade) => (grade === "asked" ? null : grade));

/** An attempt as JSON text for the server, with the output embedded as JSON. */
export function answerText({ output, context, ...rest }: Answered): string {
  const texts = Object.entries({ output, context }).map(([key, text]) =>
    text === undefined ? "" : `"${key}":${text},`,
  );
  return `{${texts.join("")}${JSON.stringify(rest).slice(1)}`;
}
