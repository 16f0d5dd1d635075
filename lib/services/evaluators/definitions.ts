import { completeDefinition, definitionInput } from "@/lib/core/score/definition";
import type { ChoiceOption, Definition } from "@/lib/core/score/scores";
import { listQuery } from "@/lib/core/values/schemas";
import type { Db, ScoreDefinition } from "@/lib/platform/database/client";
import { containing, NEWEST_FIRST, pageOf } from "../lists";
import { lockRow } from "../lock-row";
import { found, useCase } from "../use-case";

export async function findDefinition(db: Db, teamId: string, id: string): Promise<ScoreDefinition> {
  return found(await db.scoreDefinition.findFirst({ where: { id, teamId } }), "score definition");
}

/** Returns the existing definition if one has the same name and shape. */
export const createDefinition = useCase({
  permission: "evaluation.manage",
  input: definitionInput,
  async run(given, { db, teamId }) {
    const definition = completeDefinition(given);
    return { id: await db.$transaction((tx) => ensureDefinition(tx, teamId, definition)), ...definition };
  },
});

export const listDefinitions = useCase({
  permission: "evaluation.read",
  input: listQuery.omit({ archived: true }),
  async run({ search, before, page, size }, { db, teamId }) {
    const where = { teamId, id: { lt: before }, name: containing(search) };
    const rows = await db.scoreDefinition.findMany({ where, orderBy: NEWEST_FIRST, ...pageOf(page, size) });
    return {
      rows: rows.map((row) => ({ id: row.id, ...plainDefinition(row) })),
      total: await db.scoreDefinition.count({ where }),
    };
  },
});

export function plainDefinition(row: ScoreDefinition): Definition {
  const { name, type, min, max, direction, passAt, options } = row;
  const definition = { name, type, min, max, direction, passAt };
  return options ? { ...definition, options: JSON.parse(options) as ChoiceOption[] } : definition;
}

export function definitionColumns(teamId: string, definition: Definition) {
  return { teamId, ...definition, options: definition.options ? JSON.stringify(definition.options) : null };
}

/** The team's definition of exactly this name and shape, made if there is none. Needs a transaction. */
export async function ensureDefinition(tx: Db, teamId: string, definition: Definition): Promise<string> {
  // Lock the team, since two identical definitions would split one score into two that never compare.
  await lockRow(tx, "Team", teamId);
  const data = definitionColumns(teamId, definition);
  const existing = await tx.scoreDefinition.findFirst({ where: data, orderBy: { id: "asc" } });
  return (existing ?? (await tx.scoreDefinition.create({ data }))).id;
}
