import { z } from "zod";
import type { AuditArea } from "@/lib/core/people/audit";
import type { Permission } from "@/lib/core/people/permissions";
import { id } from "@/lib/core/values/schemas";
import { quote } from "@/lib/core/values/text";
import type { Db } from "@/lib/platform/database/client";
import { audit } from "../audit/audit";
import { found, useCase } from "../use-case";

interface Change {
  where: { id: string; teamId: string };
  data: { archivedAt: Date | null };
}

const AREAS: Record<string, AuditArea> = { connection: "connections", evaluator: "evaluators" };

/** Makes a use case that archives or restores. Archiving hides an item from lists and pickers, and changes nothing else. */
export function archiver(
  noun: string,
  permission: Permission,
  update: (db: Db, change: Change) => Promise<{ name: string }[]>,
) {
  return useCase({
    permission,
    input: z.strictObject({ id, archived: z.boolean() }),
    run: ({ id, archived }, context) =>
      context.db.$transaction(async (tx) => {
        const where = { id, teamId: context.teamId };
        const [row] = await update(tx, { where, data: { archivedAt: archived ? new Date() : null } });
        const summary = `${archived ? "Archived" : "Restored"} the ${noun} ${quote(found(row, noun).name)}`;
        await audit(tx, context, AREAS[noun] ?? "work", summary);
      }),
  });
}
