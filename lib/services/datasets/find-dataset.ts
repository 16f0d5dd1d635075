import type { Db } from "@/lib/platform/database/client";
import { found } from "../use-case";

export async function findDataset(db: Db, teamId: string, id: string) {
  return found(await db.dataset.findFirst({ where: { id, teamId } }), "dataset");
}

/** Versions are published in order, so the newest is the dataset as it stands. */
export const LATEST_VERSION = { versions: { orderBy: { version: "desc" }, take: 1 } } as const;
