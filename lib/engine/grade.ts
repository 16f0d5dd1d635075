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
import { SkippedError, type Ask, type Evaluator } from "./evaluators/evaluator";
import { isFromReply, type Outcome, type Sample } from "./evaluators/sample";
import { MissingFieldError } from "./template";

export interface Graded {
  status: "completed";
  grade: Grade;
  charges: Charge[];
  pauseReason?: string;
  refusal?: string;
  isReused?: true;
}

/** A case that lacks what an evaluator needs is skipped. Any other fault is a grading error. */
export function gradeOfFault(error: unknown): Grade {
  if (error instanceof SkippedError) return { status: "skipped", comment: error.message };
  if (!(error instanceof MissingFieldError)) return { status: "errored", comment: messageOf(error) };
  return isFromReply(error.variable)
    ? {
        status: "errored",
        comment: `The agent's reply has no ${OPTIONAL_PARTS[error.variable as OptionalPart] ?? error.variable}. If its trace shows some, correct the field in the agent's settings.`,
      }
    : { status: "skipped", comment: error.message };
}

const askNobody: Ask = () => Promise.reject(new Error("The evaluator has no connection to call."));

async function tryGrading(work: () => Grade | Promise<Grade>): Promise<Grade> {
  try {
    return await work();
  } catch (error) {
    return gradeOfFault(error);
  }
}

function withoutSecretsIn(grade: Grade, secrets: Secret[]): Grade {
  return grade.comment && secrets.length > 0
    ? { ...grade, comment: withoutSecrets(grade.comment, secrets) }
    : grade;
}

/** For an evaluator that calls no connection. It never rejects. */
export function gradeLocally(evaluator: Evaluator, sample: Sample): Promise<Grade> {
  const { hidden } = sample;
  const gradeOf = (given: Sample) => tryGrading(() => evaluator.grade(given, askNobody));
  if (!hidden) return gradeOf(sample);

  return tryGrading(async () => {
    const { outcome, secrets } = hidden.restore({ withKeys: true });
    const asStored = await gradeOf(sample);
    const asGiven = await gradeOf({ ...sample, ...outcome });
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

async function askEvaluator(
  evaluator: Evaluator,
  sample: Sample,
  { call, secrets }: Sequence,
): Promise<Grade> {
  return evaluator.grade(restoredForCall(sample, secrets), async (prepared) => {
    const answer = await call(prepared);
    if ("failure" in answer) throw new Error(answer.failure.message);
    return answer;
  });
}

/** Grades one output. It never throws, so that one output cannot fail the others. */
export async function grade(
  evaluator: Evaluator,
  sample: Sample,
  urgency: Urgency,
): Promise<Graded | Returned> {
  if (evaluator.endpoint === null)
    return { status: "completed", grade: await gradeLocally(evaluator, sample), charges: [] };

  const result = await inSequence(
    urgency,
    (sequence) => askEvaluator(evaluator, sample, sequence),
    gradeOfFault,
  );
  if (result.status === "returned") return result;
  return {
    status: "completed",
    grade: withoutSecretsIn(result.answer, result.secrets ?? []),
    charges: result.charges,
    pauseReason: result.pauseReason,
    refusal: result.refusal,
  };
}
