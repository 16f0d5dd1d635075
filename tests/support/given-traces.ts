import { randomUUID } from "node:crypto";
import { CURRENT_RULES } from "@/lib/core/evaluator/grading-rules";
import { definitionOfQuestion } from "@/lib/core/review/question-schema";
import { schedule } from "@/lib/engine/scheduler";
import { runtime } from "@/lib/platform/runtime";
import { loadEvaluator } from "@/lib/services/evaluators/versions";
import { storeReview } from "@/lib/services/reviews/create/store-review";
import { claimGradings } from "@/lib/services/running/claim-work";
import { storeGradings } from "@/lib/services/running/store-results";
import { addPendingScores } from "@/lib/services/scores/pending-score";
import { appendSeries } from "@/lib/services/scores/series";
import { reachedCap } from "@/lib/services/spend/caps";
import { storeSpans } from "@/lib/services/traces/store-spans";
import { traceRowId } from "@/lib/services/traces/trace-id";
import { GOOD } from "./given-review";
import { hexId } from "./otlp";

const withoutUndefined = (fields) => JSON.parse(JSON.stringify(fields));

/** A trace of this id is in the working half, so a judge's disagreement on it is listed. */
export const WORKING_TRACE_ID = "1".repeat(32);

/** The spans of one request in OpenInference's dialect: a root, a retrieval and, if asked for, a model call and a tool. */
function spansOf(item, n, now) {
  const { output, input = `Question ${n}`, context = [`Passage ${n}`], latencyMs = 100 * n } = item;
  const { traceId = hexId(16), model, inputTokens = 100, outputTokens = 20, tool, hasError } = item;
  const startMs = item.startedAt === undefined ? now + n : new Date(item.startedAt).getTime();
  const rootId = hexId(8);
  const span = (kind, name, attributes) => ({
    ...{ traceId, spanId: hexId(8), parentId: rootId, name, startMs, endMs: startMs + latencyMs },
    attributes: withoutUndefined({ "openinference.span.kind": kind, ...attributes }),
    resource: withoutUndefined({
      "service.name": item.service,
      "service.version": item.version,
      "deployment.environment.name": item.environment,
    }),
    ...{ scope: "", events: [], status: { code: "unset", message: "" }, droppedAttributes: 0 },
  });

  const exchange = { "input.value": input, "output.value": output };
  const root = span("AGENT", "answer", { ...exchange, "user.id": item.userId, "session.id": item.sessionId });
  const documents = context.map((text, index) => [`retrieval.documents.${index}.document.content`, text]);
  const usage = { "llm.token_count.prompt": inputTokens, "llm.token_count.completion": outputTokens };
  return [
    {
      ...root,
      spanId: rootId,
      parentId: null,
      ...(hasError && { status: { code: "error", message: "It broke." } }),
    },
    context.length > 0 && span("RETRIEVER", "retrieve", Object.fromEntries(documents)),
    model && span("LLM", "chat", { ...exchange, "llm.model_name": model, ...usage }),
    tool && span("TOOL", tool, { "tool.name": tool, "input.value": "{}", "output.value": "Done." }),
  ].filter(Boolean);
}

/**
 * One production trace for each item, as targets. An item is an output, or an object with `output` and any of the
 * settings that `spansOf` reads. Unless it says otherwise, the nth was asked "Question n" and found "Passage n".
 */
export async function givenTraces({ teamId }, items) {
  const now = Date.now() - items.length;
  const traces = items.map((item, n) => spansOf(typeof item === "string" ? { output: item } : item, n, now));
  await storeSpans(runtime().db, teamId, { spans: traces.flat(), logs: [] });
  return traces.map(([{ traceId }]) => ({ attemptId: null, traceId: traceRowId(teamId, traceId) }));
}

/** The hex id by which addresses and the API know a target's trace. */
export async function otelIdOf({ traceId }) {
  return (await runtime().db.productionTrace.findUniqueOrThrow({ where: { id: traceId } })).otelId;
}

/** A pass of the version, with a pending score for each trace. */
export async function givenPass({ teamId }, evaluatorVersionId, targets) {
  const { db } = runtime();
  const version = await db.evaluatorVersion.findUniqueOrThrow({ where: { id: evaluatorVersionId } });
  const series = await appendSeries(db, {
    ...{ teamId, experimentId: null, definitionId: version.definitionId, source: "judge" },
    pass: { create: { teamId, evaluatorVersionId, rules: CURRENT_RULES } },
  });
  await addPendingScores(db, series, targets);
  return { ...series, pass: { evaluatorVersion: version } };
}

/** Grades what is pending in these passes, one call at a time, as an experiment's run does. */
export async function gradePending({ teamId }, passes) {
  const { db } = runtime();
  const run = { key: randomUUID() };
  const graders = [];
  for (const { id, pass } of passes)
    graders.push({ seriesId: id, evaluator: await loadEvaluator(db, pass.evaluatorVersion) });

  const commit = ({ gradings, wanted }) =>
    db.$transaction(async (tx) => {
      await storeGradings(tx, run, gradings);
      const claimed = await claimGradings(tx, run, wanted.gradings, await reachedCap(tx, teamId));
      return { attempts: [], gradings: claimed, stop: false };
    });
  const plan = { agent: null, scorers: [], graders, concurrency: () => 1 };
  await schedule(plan, { commit }, new AbortController().signal);
}

export async function givenTraceReview({ teamId }, targets, reviewers = []) {
  const { id } = await storeReview(runtime().db, {
    ...{ teamId, name: "Live traffic", guidelines: "", sampling: "random", labelsPerScenario: 1 },
    reviewerIds: reviewers.map(({ userId }) => userId),
    definitions: [definitionOfQuestion(GOOD)],
    targets: targets.map((target) => ({ ...target, hasOutput: true })),
  });
  return id;
}
