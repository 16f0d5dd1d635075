import { v4 as newKey } from "uuid";
import type { ConnectionChoice } from "@/lib/actions/views";
import type { AgentConfig, AgentKind } from "@/lib/core/agent/schema";
import { connectionKind } from "@/lib/core/connection/schema";
import type { RowSource } from "@/lib/core/playground/schema";
import { configValues } from "../agents/kinds/forms";
import { cellKey, type Draft, type OpenedVariant, type Opening, type Row, type Variant } from "./draft";
import { cellSignature, scoreSignature } from "./signatures";

export const newRow = (source: RowSource = { from: "typed", fields: {} }): Row => ({
  key: newKey(),
  source,
  followUps: [],
});

export function blankVariant(kind: AgentKind, connections: ConnectionChoice[], fields: string[]): Variant {
  // A conversation's question is also its last turn.
  const asked = fields.includes("turns") ? ["turns"] : fields.length > 0 ? fields : ["question"];
  return { key: newKey(), values: { ...configValues(undefined, { connections, fields: asked }), kind } };
}

function usualKind(connections: ConnectionChoice[]): AgentKind {
  const hasOnlyApps =
    connections.length > 0 && connections.every(({ kind }) => !connectionKind(kind).servesModels);
  return hasOnlyApps ? "http" : "model";
}

export function variantOf({ base, config }: OpenedVariant, connections: ConnectionChoice[]): Variant {
  const valuesOf = (given?: AgentConfig) => configValues(given, { connections, fields: [] });
  if (!base) return { key: newKey(), values: valuesOf(config) };
  const { config: saved, ...named } = base;
  return { key: newKey(), values: valuesOf(config ?? saved), base: { ...named, values: valuesOf(saved) } };
}

export function draftOf(opening: Opening, connections: ConnectionChoice[]): Draft {
  const { openedAt, evaluators, toolPolicy, cases, copiedFrom } = opening;
  const variants = opening.variants.map((variant) => variantOf(variant, connections));
  const rows = opening.rows.map(({ source, followUps }) => ({ ...newRow(source), followUps }));
  const draft: Draft = {
    openedAt,
    evaluators,
    toolPolicy,
    cases,
    copiedFrom,
    variants:
      variants.length > 0
        ? variants
        : [
            {
              ...blankVariant(usualKind(connections), connections, opening.rows[0]?.fields ?? []),
              isPlaceholder: true,
            },
          ],
    rows: rows.length > 0 ? rows : [newRow()],
    cells: {},
  };

  for (const [index, row] of rows.entries())
    for (const [place, variant] of variants.entries()) {
      const stored = opening.rows[index]?.answers[place];
      if (!stored) continue;
      const scores = evaluators.flatMap((evaluator, at) => {
        const grade = stored.grades[at];
        return grade ? [[evaluator.id, { signature: scoreSignature(evaluator, row), grade }]] : [];
      });
      draft.cells[cellKey(row, variant)] = {
        signature: cellSignature(draft, row, variant),
        answers: [stored.answer],
        scores: Object.fromEntries(scores),
      };
    }
  return draft;
}
