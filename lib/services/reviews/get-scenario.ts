import { z } from "zod";
import { failureName } from "@/lib/core/experiment/attempts";
import { earlierTurns, withoutEarlierTurns } from "@/lib/core/production/sending";
import { contextEvidenceOf, evidenceOf } from "@/lib/core/review/evidence";
import type { LabelContent } from "@/lib/core/review/label";
import { swapSides } from "@/lib/core/review/preference";
import { standingOf } from "@/lib/core/review/standing";
import { contextOf } from "@/lib/core/trace/context";
import { parseTrace } from "@/lib/core/trace/parse";
import { conversationOf } from "@/lib/core/trace/spans";
import { shownToolCall } from "@/lib/core/trace/tool-call";
import { toolCallsOf } from "@/lib/core/trace/tool-spans";
import { spansOf } from "@/lib/core/trace/unpack";
import { parseJson } from "@/lib/core/values/json";
import { id } from "@/lib/core/values/schemas";
import type { Db } from "@/lib/platform/database/client";
import { readOutput, type StoredOutput } from "../attempts/read-outputs";
import { caseOf } from "../datasets/revisions";
import { findExperiment } from "../experiments/find-experiment";
import { hiddenScenarioIds } from "../labels/hidden-labels";
import { labelHistories, type LabelRecord } from "../labels/histories";
import { readThemes, withCurrentThemes } from "../labels/theme-names";
import { scoresOf } from "../scores/attempt-scores";
import { isErased } from "../scores/erased-targets";
import { found, useCase } from "../use-case";
import { findScenario } from "./find-review";
import { outputState } from "./run/output-state";

/**
 * All that is needed to label one scenario, and no more: no metadata, trace or attempt id, any of which could
 * name the agent. A pair's outputs and labels come in the order in which its sides are shown.
 */
export const getScenario = useCase({
  permission: "review.read",
  input: z.strictObject({
    scenarioId: id,
    /** Asks for other people's labels in a blind review, which only those who may read results are given. */
    reveal: z.boolean().default(false),
  }),
  async run({ scenarioId, reveal }, context) {
    const { db, teamId, userId } = context;
    const { scenario, review } = await findScenario(context, scenarioId);
    const { stored, other } = await readOutput(db, scenario);
    const draft = await db.labelDraft.findFirst({ where: { scenarioId, rater: { userId } } });
    const history = (await labelHistories(db, { scenarioId })).get(scenarioId) ?? [];

    const themes = history.some(({ content }) => content.highlights) && (await readThemes(db, teamId));
    const turned = (content: LabelContent) => swapSides(content, review.fields, scenario.swapped);
    const shown = ({ id, rater, content, createdAt }: LabelRecord) => ({
      id,
      rater: rater.name,
      content: turned(themes ? withCurrentThemes(content, themes) : content),
      at: createdAt.toISOString(),
    });
    const { ratings, settlement } = standingOf(history);
    const maySee =
      review.seesOthers && !(await hiddenScenarioIds(context, { id: scenarioId })).has(scenarioId);
    const isRevealed = !review.blind || (reveal && maySee);

    const state = outputState(scenario, stored);
    const sides = state === "ready" ? [stored, other].filter((side) => side !== undefined) : [];
    const { input, expected } = caseOf(stored);
    const earlier = scenario.traceId ? earlierTurns(input) : [];
    const fields = Object.entries(scenario.traceId ? withoutEarlierTurns(input) : input);

    return {
      id: scenario.id,
      number: scenario.position + 1,
      caseId: stored.caseId,
      /** For a production trace: what was said before its input. */
      earlierTurns: earlier.length > 0 ? evidenceOf(earlier) : null,
      input: fields.map(([name, value]) => ({ name, evidence: evidenceOf(value) })),
      expected: review.showExpected && expected !== undefined ? evidenceOf(expected) : null,
      state,
      isErased: await isErased(db, scenario),
      runs: scenario.runs,
      failure:
        state === "failed" && context.can("review.manage")
          ? `${failureName(stored.errorCode)}. ${stored.error}`
          : null,
      outputs: (scenario.swapped ? sides.reverse() : sides).map(outputOf),
      /** The caller's own ratings, the newest first. */
      history: history
        .filter(({ kind, rater }) => kind === "rating" && rater.userId === userId)
        .map(shown)
        .reverse(),
      draft: {
        content: draft?.content ? turned(JSON.parse(draft.content) as LabelContent) : null,
        editedAt: draft?.editedAt.getTime() ?? 0,
      },
      canReveal: !isRevealed && maySee,
      revealed: isRevealed
        ? {
            ratings: ratings.map(shown),
            settlement: settlement ? shown(settlement) : null,
            /** The label that a settlement would be based on. */
            lastLabelId: history.at(-1)?.id,
            agent: review.isPairwise ? null : await agentOf(db, teamId, stored),
          }
        : null,
    };
  },
});

function outputOf({ output, experimentId, ...stored }: StoredOutput) {
  const trace = parseTrace(found(stored.trace, "trace"), { withBodies: false });
  const spans = spansOf(trace);
  const context = contextOf(stored.context, trace);
  const conversation = experimentId && conversationOf(spans);
  return {
    output: evidenceOf(parseJson(output ?? "null")),
    /** For a conversation: all that led up to the output. */
    conversation: conversation ? evidenceOf(conversation) : null,
    context: context === undefined ? null : contextEvidenceOf(context),
    /** What went wrong in a production trace that gave no answer. */
    error: (!experimentId && output === '""' && spans.find(({ error }) => error)?.error) || null,
    toolCalls: toolCallsOf(spans).map(shownToolCall),
  };
}

/** Null for a production trace. */
async function agentOf(db: Db, teamId: string, { id: attemptId, experimentId, ...ending }: StoredOutput) {
  if (!experimentId) return null;

  const experiment = await findExperiment(db, teamId, experimentId);
  const scores = await scoresOf(db, experiment, ending, await db.score.findMany({ where: { attemptId } }));
  // Comments are left out, since they can quote the expected answer or a provider's error.
  const automatic = scores
    .filter(({ source }) => source !== "human")
    .map(({ key, definition, cell, choice, judgeCheck }) => ({ key, definition, cell, choice, judgeCheck }));
  return { name: experiment.snapshot.agent.name, scores: automatic };
}
