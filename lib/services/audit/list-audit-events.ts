import { z } from "zod";
import { AUDIT_AREAS, type AuditArea } from "@/lib/core/people/audit";
import { pageQuery } from "@/lib/core/values/schemas";
import { newestPage, containing } from "../lists";
import { useCase } from "../use-case";

export const listAuditEvents = useCase({
  permission: "team.manage",
  input: pageQuery.extend({ area: z.enum(Object.keys(AUDIT_AREAS) as AuditArea[]).optional() }),
  async run({ search, page, area }, { db, teamId }) {
    const text = containing(search);
    const where = {
      teamId,
      area,
      OR: [{ summary: text }, { user: { OR: [{ name: text }, { email: text }] } }],
    };
    const rows = await db.auditEvent.findMany({
      where,
      select: { id: true, summary: true, createdAt: true, user: { select: { name: true, email: true } } },
      ...newestPage({ page }),
    });
    return { rows, total: await db.auditEvent.count({ where }) };
  },
});
