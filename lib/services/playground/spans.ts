// Makes a row and a variant of a production trace's model span.
import type { AgentConfigOf } from "@/lib/core/agent/schema";
import { modelSettings } from "@/lib/core/connection/model";
import { connectionKind } from "@/lib/core/connection/schema";
import { asTurns, canBePlayed } from "@/lib/core/production/case-input";
import { lastWords, wordsOf } from "@/lib/core/production/messages";
import type { Trace } from "@/lib/core/trace/schema";
import type { Span } from "@/lib/core/trace/spans";
import { sentFieldsOf, spansOf } from "@/lib/core/trace/unpack";
import type { JsonObject } from "@/lib/core/values/json";
import { escapeTemplate } from "@/lib/engine/template";
import { modelsOf } from "../endpoints/endpoints";
import { NEWEST_FIRST } from "../lists";
import { readTrace } from "../traces/read-trace";
import { traceRowId } from "../traces/trace-id";
import type { Context } from "../use-case";

const PARAMETERS = {
  temperature: "gen_ai.request.temperature",
  topP: "gen_ai.request.top_p",
  maxOutputTokens: "gen_ai.request.max_tokens",
  seed: "gen_ai.request.seed",
} as const;

/** Null if it has been erased, or has expired. */
export async function findTrace({ db, teamId }: Context, hexId: string) {
  const id = traceRowId(teamId, hexId);
  const isKept = await db.productionTrace.count({
    where: { id, teamId, erasedAt: null, spanCount: { gt: 0 } },
  });
  return isKept ? readTrace(db, id) : null;
}

export const findModelSpan = (trace: Trace, spanId: string) =>
  spansOf(trace).find(({ id, kind }) => id === spanId && kind === "model");

export function inputOfSpan({ input }: Span): JsonObject {
  const turns = asTurns(input);
  return turns.length > 1 && canBePlayed({ turns })
    ? { turns }
    : { question: lastWords(input, "user") ?? "" };
}

export const outputOfSpan = ({ output }: Span) => lastWords(output, "assistant");

/** The span's model on a connection that lists it, or else the first model of the newest provider. */
async function nearestModel({ db, teamId }: Context, name = "") {
  const connections = await db.connection.findMany({
    where: { teamId, archivedAt: null },
    orderBy: NEWEST_FIRST,
  });
  const offered = connections
    .filter(({ kind }) => connectionKind(kind).servesModels)
    .flatMap((connection) =>
      modelsOf(connection).map((model) => ({ connection: connection.id, model: model.name })),
    );
  // A provider answers under the name of a dated release.
  const undated = name.replace(/-(\d{4}-\d\d-\d\d|\d{8})$/, "");
  const same = offered.find(({ model }) => model === name) ?? offered.find(({ model }) => model === undated);
  return { model: same ?? offered[0] ?? { connection: "", model: name }, isSame: !!same };
}

export async function variantOfSpan(context: Context, trace: Trace, span: Span) {
  const { model, isSame } = await nearestModel(context, span.model);
  const { attributes = [] } = sentFieldsOf(trace, span.id);
  const parameters = Object.entries(PARAMETERS).flatMap(([setting, attribute]) => {
    const value = parseFloat(attributes.find(({ name }) => name === attribute)?.value ?? "");
    return modelSettings.shape[setting as keyof typeof PARAMETERS].safeParse(value).success
      ? [[setting, value]]
      : [];
  });
  const system = span.input.flatMap((message) => (message.role === "system" ? wordsOf(message) : []));

  const config: AgentConfigOf<"model"> = {
    kind: "model",
    model,
    ...Object.fromEntries(parameters),
    system: escapeTemplate(system.join("\n\n")),
    prompt: "turns" in inputOfSpan(span) ? "{{turn}}" : "{{question}}",
  };
  const usesTools = [...span.input, ...span.output].some(({ parts }) =>
    parts.some(({ type }) => type === "tool_call"),
  );
  const notes = [
    !isSame && `No connection lists ${span.model ?? "this span's model"}, so check the variant's model.`,
    usesTools && "This span had tools, which are not copied. Add them under Settings.",
  ];
  return { config, notes: notes.filter((note) => note !== false) };
}
