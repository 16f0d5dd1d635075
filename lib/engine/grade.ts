import { isDeepStrictEqual } from "node:util";
import { OPTIONAL_PARTS, type OptionalPart } from "@/lib/core/agent/parts";
import { messageOf } from "@/lib/core/errors";
import type { Grade } from "@/lib/core/score/scores";
import { listOf } from "@/lib/core/values/text";
import type { Returned } from "./calls/call";
import type { Charge } from "./calls/charge";
import { HIDDEN, withoutSecrets, type Secret } from "./calls/hide-secrets";
import { inSequence, type Sequence } from "./calls/sequence";
import type { Urgency } from "./calls/throttle";
import {
  SkippedError,
  type CalledEvaluator,
  type Evaluator,
  type GradedValue,
  type LocalEvaluator,
} from "./evaluators/evaluator";
import { isFromReply, type Outcome, type Sample } from "./evaluators/sample";
import { MissingFieldError } from "./template";

export interface Graded {
  status: "completed";
  grade: Grade;
  charges: Charge[];
  pauseReason?: string;
}

/** A case that lacks what an evaluator needs is skipped. Any other fault is a grading error. */
function gradeOfFault(error: unknown): Grade {
  if (error instanceof SkippedError) return { status: "skipped", comment: error.message };
  if (!(error instanceof MissingFieldError)) return { status: "errored", comment: messageOf(error) };
  return isFromReply(error.variable)
    ? {
        status: "errored",
        comment: `The agent's reply has no ${OPTIONAL_PARTS[error.variable as OptionalPart] ?? error.variable}.`,
      }
    : { status: "skipped", comment: error.message };
}

function tryGrading(work: () => Grade): Grade {
  try {
    return work();
  } catch (error) {
    return gradeOfFault(error);
  }
}

function withoutSecretsIn(grade: Grade, secrets: Secret[]): Grade {
  return grade.comment && secrets.length > 0
    ? { ...grade, comment: withoutSecrets(grade.comment, secrets) }
    : grade;
}

export function gradeLocally(evaluator: LocalEvaluator, sample: Sample): Grade {
  const { hidden } = sample;
  const asStored = tryGrading(() => evaluator.grade(sample));
  if (!hidden) return asStored;

  return tryGrading(() => {
    const { outcome, secrets } = hidden.restore({ withKeys: true });
    const asGiven = tryGrading(() => evaluator.grade({ ...sample, ...outcome }));
    // A comment may quote any part of the reply, so only the comment on the stored, redacted reply is safe to keep.
    if (isDeepStrictEqual({ ...asGiven, comment: "" }, { ...asStored, comment: "" }))
      return withoutSecretsIn(asStored, secrets);
    const names = listOf([...new Set(secrets.map(({ name }) => name))]);
    return {
      ...asGiven,
      comment: `It was graded as the agent gave it, with ${names} in place of ${HIDDEN}.`,
    };
  });
}

/** Restores every hidden secret except keys for a remote evaluator, and adds the restored ones to `secrets`. */
function restoredForCall(sample: Sample, secrets: Secret[]): Sample {
  function restored(stored: Outcome): Outcome {
    const given = stored.hidden?.restore({ withKeys: false });
    secrets.push(...(given?.secrets ?? []));
    return given?.outcome ?? stored;
  }
  const { baseline } = sample;
  const hasHiddenKey = sample.hidden?.hasKey || baseline?.hidden?.hasKey;
  return { ...sample, ...restored(sample), baseline: baseline && restored(baseline), hasHiddenKey };
}

/** Asks each question in turn, and stops at one that gets no verdict, so that the next is not paid for in vain. */
async function consult(evaluator: CalledEvaluator, sample: Sample, sequence: Sequence): Promise<Grade> {
  const grades: GradedValue[] = [];
  for (const { call, read } of evaluator.prepare(restoredForCall(sample, sequence.secrets))) {
    const answer = await sequence.call(call);
    const grade: Grade =
      "failure" in answer ? { status: "errored", comment: answer.failure.message } : read(answer);
    if (grade.status !== "graded" || !evaluator.conclude) return grade;
    grades.push(grade);
  }
  return evaluator.conclude?.(grades) ?? { status: "errored", comment: "The evaluator asked nothing." };
}

/** Grades one output. It never throws, so that one output cannot fail the others. */
export async function grade(
  evaluator: Evaluator,
  sample: Sample,
  urgency: Urgency,
): Promise<Graded | Returned> {
  if (evaluator.endpoint === null)
    return { status: "completed", grade: gradeLocally(evaluator, sample), charges: [] };

  const result = await inSequence(urgency, (sequence) => consult(evaluator, sample, sequence), gradeOfFault);
  if (result.status === "returned") return result;
  return {
    status: "completed",
    grade: withoutSecretsIn(result.answer, result.secrets ?? []),
    charges: result.charges,
    pauseReason: result.pauseReason,
  };
}
