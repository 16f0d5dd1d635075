export interface Progress {
  generation: Record<"total" | "queued" | "invoking" | "succeeded" | "failed" | "indeterminate", number>;
  /** `total` leaves out the attempts that failed, since they have nothing to grade. */
  grading: Record<"total" | "pending" | "executing" | "graded" | "errored" | "skipped", number>;
}

export const EXPERIMENT_STATUSES = [
  "on_demand",
  "queued",
  "running",
  "waiting",
  "paused",
  "cancelled",
  "finished",
  "finished_with_errors",
  "failed",
] as const;

export type ExperimentStatus = (typeof EXPERIMENT_STATUSES)[number];

interface Milestones {
  mode: "batch" | "on_demand" | "uploading";
  startedAt: Date | null;
  finishedAt: Date | null;
  cancelledAt: Date | null;
  pausedReason: string | null;
  errorCode: string | null;
}

export function experimentStatus(
  experiment: Milestones,
  { generation, grading }: Progress,
): ExperimentStatus {
  if (experiment.mode === "on_demand") return "on_demand";
  if (experiment.finishedAt) {
    if (generation.succeeded === 0 || experiment.errorCode) return "failed";
    return generation.succeeded < generation.total || grading.errored > 0
      ? "finished_with_errors"
      : "finished";
  }
  if (experiment.cancelledAt) return "cancelled";
  if (experiment.pausedReason !== null) return "paused";
  return experiment.startedAt ? "running" : "queued";
}

/** Whether figures can still change without anyone acting. A stopped experiment finishes its calls in flight. */
export function isMoving(status: ExperimentStatus, { generation, grading }: Progress): boolean {
  if (status === "on_demand") return false;
  return ["queued", "running", "waiting"].includes(status) || generation.invoking + grading.executing > 0;
}

export const EXPERIMENT_STAGES = {
  running: "Running",
  stopped: "Paused or cancelled",
  finished: "Finished",
} as const;

export type ExperimentStage = keyof typeof EXPERIMENT_STAGES;

/** From this many attempts, reading them all takes long enough to notice. */
export const LARGE_EXPERIMENT = 5000;

export const isFinished = (status: ExperimentStatus) => status.startsWith("finished");

/** The limit for each worker process. */
export const EXPERIMENTS_AT_ONCE = 16;
