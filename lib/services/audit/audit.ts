import type { AuditArea } from "@/lib/core/people/audit";
import { storable } from "@/lib/core/values/text";
import type { Db } from "@/lib/platform/database/client";

/** Call this in the transaction that makes the change. With no user, the entry is for whoever runs the server. */
export async function audit(
  tx: Db,
  { teamId, userId }: { teamId: string; userId: string | null },
  area: AuditArea,
  summary: string,
): Promise<void> {
  await tx.auditEvent.create({ data: { teamId, userId, area, summary: storable(summary) } });
}

/** Records a change to an account in each of its teams or, if it has none, in the organization's first team. */
export async function auditAccount(
  tx: Db,
  accountId: string,
  byId: string | null,
  summary: string,
): Promise<void> {
  const own = await tx.team.findMany({ where: { members: { some: { userId: accountId } } } });
  const teams = own.length > 0 ? own : await tx.team.findMany({ orderBy: { id: "asc" }, take: 1 });
  for (const { id } of teams) await audit(tx, { teamId: id, userId: byId }, "people", summary);
}
