// The server keeps no answer of the playground's. It seals each for the browser, which hands it back to have it graded
// or carried on.
import { deflateSync, inflateSync } from "node:zlib";
import { z } from "zod";
import { invalid } from "@/lib/core/errors";
import { failureName } from "@/lib/core/experiment/attempts";
import type { ShownAnswer } from "@/lib/core/playground/events";
import { answerRef, type AnswerRef } from "@/lib/core/playground/schema";
import { contextToStore } from "@/lib/core/trace/context";
import { parseTrace } from "@/lib/core/trace/parse";
import { toolCallsOf } from "@/lib/core/trace/tool-spans";
import { spansOf } from "@/lib/core/trace/unpack";
import { parseJson, stringifyJson } from "@/lib/core/values/json";
import { show } from "@/lib/core/values/shown";
import { totalsOf } from "@/lib/engine/calls/charge";
import type { Answered, Session } from "@/lib/engine/live/carry-on";
import type { Invoked } from "@/lib/engine/restorable-secrets";
import { runtime } from "@/lib/platform/runtime";
import { storedOutcome, type StoredAnswer } from "../attempts/load-samples";
import { readOutput } from "../attempts/read-outputs";
import { sealHidden } from "../attempts/sealed-secrets";
import { found, useCase, type Context } from "../use-case";

/** An answer in the form that an attempt is stored in. */
type Kept = StoredAnswer & { error: string | null; errorCode: string | null; session?: Session };

/** Nothing else that is encrypted, and no other team's answer, begins with this. */
const labelOf = (teamId: string) => `playground ${teamId} `;

export function keep({
  answer,
  trace,
  latencyMs,
  charges,
  hiddenTexts,
  session,
}: Invoked & { session?: Session }): Kept {
  const [given, failure] = "failure" in answer ? [undefined, answer.failure] : [answer, undefined];
  return {
    output: given ? stringifyJson(given.output) : null,
    context: contextToStore(given?.context, trace) ?? null,
    error: failure?.message ?? null,
    errorCode: failure?.code ?? null,
    trace: JSON.stringify(trace),
    sealedSecrets: sealHidden(hiddenTexts),
    latencyMs,
    session,
    ...totalsOf(charges),
  };
}

export function seal(teamId: string, kept: Kept): AnswerRef {
  const packed = deflateSync(
    JSON.stringify({ ...kept, session: kept.session && stringifyJson(kept.session) }),
  );
  return { sealed: runtime().secrets.encrypt(labelOf(teamId) + packed.toString("base64")) };
}

export async function readAnswer({ db, teamId }: Context, ref: AnswerRef): Promise<Kept> {
  if ("attemptId" in ref) {
    const where = { id: ref.attemptId, teamId, erasedAt: null, experiment: { deletedAt: null } };
    const attempt = await db.attempt.findFirst({ where, select: { id: true } });
    return (await readOutput(db, { attemptId: found(attempt, "attempt").id })).stored;
  }

  const opened = runtime().secrets.decrypt(ref.sealed);
  if (!opened?.startsWith(labelOf(teamId)))
    throw invalid("An earlier answer can no longer be read. Run it again.");
  const packed = Buffer.from(opened.slice(labelOf(teamId).length), "base64");
  const { session, ...kept } = JSON.parse(inflateSync(packed).toString());
  return { ...kept, session: session && parseJson(session) };
}

export const asAnswered = (kept: Kept): Answered => ({ outcome: storedOutcome(kept), session: kept.session });

export function showAnswer(
  { output, error, errorCode, trace, latencyMs, costUsd }: Kept,
  ref: AnswerRef,
): ShownAnswer {
  const spans = trace ? spansOf(parseTrace(trace, { withBodies: false })) : [];
  return {
    output: output === null ? null : show(parseJson(output)),
    error: error === null ? undefined : `${failureName(errorCode)}. ${error}`,
    tools: toolCallsOf(spans).map(({ name }) => name),
    isTruncated: spans.some(({ truncated }) => truncated),
    latencyMs,
    costUsd,
    ref,
  };
}

export const getPlaygroundTrace = useCase({
  permission: "evaluation.read",
  input: z.strictObject({ ref: answerRef }),
  run: async ({ ref }, context) => parseTrace(found((await readAnswer(context, ref)).trace, "trace")),
});
