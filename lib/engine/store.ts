import type { Case } from "@/lib/core/case/cases";
import type { Grade } from "@/lib/core/score/scores";
import type { Trace } from "@/lib/core/trace/schema";
import type { Recording } from "@/lib/files/recorded";
import type { Returned } from "./calls/call";
import type { Dialogue } from "./dialogue";
import type { Sample } from "./evaluators/sample";
import type { Graded } from "./grade";
import type { Invoked } from "./restorable-secrets";

export interface AttemptTask {
  attemptId: string;
  case: Case;
  recording?: Recording;
  /** The trace of its last try, if that was a conversation and failed. */
  earlier?: Trace;
  /** Set once it is being made. */
  dialogue?: Dialogue;
  /** Receives what a local agent prints, as it prints it. */
  onLog?(text: string): void;
}

export interface GradingTask {
  scoreId: string;
  seriesId: string;
  /** For a store that charges the grading's calls to its attempt. The result brings it back. */
  attemptId?: string | null;
  sample: Sample;
  /** An earlier grading of the same, which is taken in place of a call. */
  reused?: Grade;
}

export interface FinishedAttempt {
  attemptId: string;
  result: Invoked | Returned;
  /** One for each series, if there is an output. A null grade is a judge's, which is still to be asked. */
  scores: { seriesId: string; grade: Grade | null }[];
  /** The output as evaluators see it. It is a function, so as not to count towards the size of what is stored. */
  sample?(): Sample;
}

export interface FinishedGrading extends Pick<GradingTask, "scoreId" | "attemptId"> {
  result: Graded | Returned;
}

export interface Commit {
  attempts: FinishedAttempt[];
  gradings: FinishedGrading[];
  /** The free slots: how many attempts, and how many gradings of each series, may start now. */
  wanted: { attempts: number; gradings: { seriesId: string; count: number }[] };
  pauseReason?: string;
  waitingUntil: Date | null;
}

export interface Claim {
  attempts: AttemptTask[];
  gradings: GradingTask[];
  /** What this commit stored has gradings that only the next can claim. */
  hasMore?: boolean;
  /** The experiment was cancelled or taken over, so nothing more may start. */
  stop: boolean;
}

/** Where an experiment's state lives. */
export interface Store {
  /** In one durable step, stores what has finished, and claims the work that it returns. */
  commit(commit: Commit): Promise<Claim>;
}
