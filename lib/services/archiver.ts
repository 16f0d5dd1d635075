import { z } from "zod";
import type { Permission } from "@/lib/core/permissions";
import { id } from "@/lib/core/schemas/common";
import type { Db } from "@/lib/platform/database/client";
import { found, useCase } from "./use-case";

interface Change {
  where: { id: string; teamId: string };
  data: { archivedAt: Date | null };
}

/** Archiving takes a thing out of lists and pickers. What used it stays as it was. */
export function archiver(
  noun: string,
  permission: Permission,
  update: (db: Db, change: Change) => Promise<{ count: number }>,
) {
  return useCase({
    permission,
    input: z.strictObject({ id, archived: z.boolean() }),
    async run({ id, archived }, { db, teamId }) {
      const { count } = await update(db, {
        where: { id, teamId },
        data: { archivedAt: archived ? new Date() : null },
      });
      found(count || null, noun);
    },
  });
}
