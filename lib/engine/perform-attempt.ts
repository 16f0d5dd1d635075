import type { Grade } from "@/lib/core/score/scores";
import { sizeOf } from "@/lib/core/values/batches";
import { own } from "@/lib/core/values/json";
import type { Agent } from "./agents/agent";
import { usedBy } from "./calls/charge";
import type { Urgency } from "./calls/throttle";
import type { Evaluator } from "./evaluators/evaluator";
import { outcomeOf, type Sample } from "./evaluators/sample";
import { gradeLocally } from "./grade";
import { invoke } from "./invoke";
import { inTurn } from "./large-turns";
import type { AttemptTask, FinishedAttempt } from "./store";

/** Where a series' scores come from: an evaluator, or a column of the recorded file. */
export type Scorer = { seriesId: string } & ({ evaluator: Evaluator } | { column: string });

/** Gets one output, with every score of it that is had at once. The rest wait until it is stored. */
export async function performAttempt(
  { agent, scorers }: { agent: Agent; scorers: Scorer[] },
  task: AttemptTask,
  urgency: Urgency,
): Promise<FinishedAttempt> {
  const { attemptId, recording } = task;
  const result = await invoke(agent, task, urgency);
  if (result.status === "returned" || "failure" in result.answer) return { attemptId, result, scores: [] };

  const figures = Object.assign(usedBy(result), { latencyMs: result.latencyMs });
  const findHidden = (place: number) => result.hiddenTexts?.[place];
  const outcome = outcomeOf(result.answer, result.trace, figures, findHidden);
  const sample: Sample = Object.assign(outcome, { case: task.case });
  const gradeBy = (scorer: Scorer): Grade | Promise<Grade> | null => {
    if ("evaluator" in scorer)
      return scorer.evaluator.isInstant ? gradeLocally(scorer.evaluator, sample) : null;

    const value = own(recording?.scores ?? {}, scorer.column);
    return typeof value === "number"
      ? { status: "graded", value }
      : { status: "skipped", comment: "The file has no score here." };
  };
  const scores = [];
  const size = sizeOf(result.answer);
  for (const scorer of scorers)
    scores.push({ seriesId: scorer.seriesId, grade: await inTurn("grade", size, () => gradeBy(scorer)) });
  return { attemptId, result, scores, sample: () => sample };
}
