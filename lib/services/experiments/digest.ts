import type { Progress } from "@/lib/core/experiment-status";
import type { Summary } from "@/lib/core/stats/summarize";
import type { Db } from "@/lib/platform/database/client";
import type { PlannedExperiment } from "./find-experiment";
import { loadArm, summarizeArm } from "./load-arm";
import { countProgress } from "./progress";

/** What a list shows of an experiment. */
interface Digest {
  progress: Progress;
  /** Of the primary series, once finished. */
  primary: Pick<Summary, "figure" | "interval" | "coverage"> | null;
}

export async function writeDigest(db: Db, experiment: PlannedExperiment): Promise<string> {
  const [summary] = summarizeArm(await loadArm(db, experiment));
  // Labels go on coming after the finish, so a human figure cannot be kept.
  const primary =
    summary && summary.source !== "human"
      ? { figure: summary.figure, interval: summary.interval, coverage: summary.coverage }
      : null;
  return JSON.stringify({ progress: await countProgress(db, experiment), primary } satisfies Digest);
}

export async function readDigest(db: Db, experiment: PlannedExperiment): Promise<Digest> {
  if (experiment.digest !== null) return JSON.parse(experiment.digest) as Digest;
  return { progress: await countProgress(db, experiment), primary: null };
}
