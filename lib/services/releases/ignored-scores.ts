import { invalid } from "@/lib/core/errors";
import { scoreId } from "@/lib/core/gate/evidence";
import { quote } from "@/lib/core/values/text";
import type { Db } from "@/lib/platform/database/client";

// A gate keeps what it ignores by id, so that nobody gets a score past it by renaming an evaluator.

/** The evaluators of these names, and the definitions of these names that people or programs have scored. */
export async function idsOfScores(db: Db, teamId: string, names: string[]): Promise<string[]> {
  const where = { teamId, name: { in: names } };
  const evaluators = await db.evaluator.findMany({ where });
  const definitions = await db.scoreDefinition.findMany({
    where: { ...where, series: { some: { source: { not: "judge" } } } },
  });

  const rows = [...evaluators, ...definitions];
  const unknown = names.find((name) => !rows.some((row) => row.name === name));
  if (unknown !== undefined) throw invalid(`The team has no score called ${quote(unknown)}.`, "ignore");
  return rows.map(({ id }) => id);
}

export async function scoresWithIds(db: Db, ids: string[]): Promise<{ id: string; name: string }[]> {
  if (ids.length === 0) return [];
  const query = {
    where: { id: { in: ids } },
    select: { id: true, name: true },
    orderBy: { id: "asc" },
  } as const;
  const evaluators = await db.evaluator.findMany(query);
  const definitions = await db.scoreDefinition.findMany(query);
  return [
    ...evaluators,
    ...definitions.flatMap(({ id, name }) =>
      (["human", "api"] as const).map((source) => ({ id: scoreId(source, id), name })),
    ),
  ];
}
