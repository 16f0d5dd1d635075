import type { Db } from "@/lib/platform/database/client";
import { editVersion } from "../edit-version";
import { found } from "../use-case";

export async function findEvaluator(db: Db, teamId: string, id: string) {
  const include = { versions: { orderBy: { version: "desc" } } } as const;
  return found(await db.evaluator.findFirst({ where: { id, teamId }, include }), "evaluator");
}

/** Versions never change, so the latest number is enough to tell an evaluator's edits apart. */
export const evaluatorEditVersion = ({ name, versions }: { name: string; versions: unknown[] }) =>
  editVersion({ name, versionCount: versions.length });

export async function findEvaluatorVersion(db: Db, teamId: string, id: string) {
  const include = { evaluator: true, definition: true };
  return found(await db.evaluatorVersion.findFirst({ where: { id, teamId }, include }), "evaluator version");
}

/** Defaults to the latest version. */
export async function findVersionByNumber(db: Db, teamId: string, evaluatorId: string, version?: number) {
  const row = await db.evaluatorVersion.findFirst({
    where: { teamId, evaluatorId, version },
    include: { evaluator: true, definition: true },
    orderBy: { version: "desc" },
  });
  return found(row, version === undefined ? "evaluator" : "evaluator version");
}
