import { z } from "zod";
import { kindOf } from "@/lib/core/agent/schema";
import { contextTextOf } from "@/lib/core/trace/context";
import { NO_TRACE } from "@/lib/core/trace/pack";
import { parseTrace } from "@/lib/core/trace/parse";
import type { Trace } from "@/lib/core/trace/schema";
import { parseJson } from "@/lib/core/values/json";
import { id } from "@/lib/core/values/schemas";
import { show } from "@/lib/core/values/shown";
import { configOf } from "../agents/snapshots";
import { caseOf, showCase } from "../datasets/revisions";
import { findExperimentToShow } from "../labels/hidden-labels";
import { scoresOf } from "../scores/attempt-scores";
import { found, useCase } from "../use-case";

const showStored = (text: string | null | undefined) =>
  typeof text === "string" ? show(parseJson(text)) : null;

/** The browser shows only a binary file's name. */
function withoutBytes(trace: Trace): Trace {
  const parts = trace.parts.map((part) => (part.type === "binary_file" ? { ...part, text: "" } : part));
  return { ...trace, parts };
}

export const getAttempt = useCase({
  permission: "evaluation.read",
  input: z.strictObject({ attemptId: id }),
  async run({ attemptId }, context) {
    const { db, teamId } = context;
    const row = await db.attempt.findFirst({
      where: { id: attemptId, teamId },
      include: { revision: true, body: true, scores: true },
    });
    const { revision, body, scores, ...attempt } = found(row, "attempt");
    const experiment = await findExperimentToShow(context, attempt.experimentId);
    const { id, repetition, status, errorCode, latencyMs, inputTokens, outputTokens, costUsd } = attempt;
    const trace = body ? parseTrace(body.trace) : NO_TRACE;

    return {
      id,
      case: showCase(caseOf(revision)),
      isErased: attempt.erasedAt !== null,
      reusedFrom: attempt.reusedFrom?.toISOString() ?? null,
      repetition,
      status,
      errorCode,
      error: body?.error ?? null,
      output: showStored(body?.output),
      context: showStored(contextTextOf(body?.context, trace)),
      trace: withoutBytes(trace),
      latencyMs,
      inputTokens,
      outputTokens,
      costUsd,
      artifacts: await db.artifact.findMany({
        where: { attemptId },
        select: { id: true, path: true, size: true },
        orderBy: { path: "asc" },
      }),
      isAlwaysCharged: !!kindOf(configOf(experiment.snapshot)).isAlwaysCharged,
      scores: await scoresOf(db, experiment, attempt, scores),
    };
  },
});
