import { listQuery } from "@/lib/core/values/schemas";
import { runtime } from "@/lib/platform/runtime";
import { newestPage, containing, NEWEST_FIRST } from "../lists";
import { useCase } from "../use-case";

const LOOPBACK = /^https?:\/\/(localhost|[\w-]+\.localhost|127(\.\d+){3}|\[::1\])(:|$)/;

export const listMembers = useCase({
  permission: "team.manage",
  input: listQuery,
  async run({ search, page, size, before }, { db, teamId }) {
    const where = {
      teamId,
      id: { lt: before },
      user: { OR: [{ name: containing(search) }, { email: containing(search) }] },
    };
    const members = await db.membership.findMany({
      where,
      include: { user: { select: { name: true, email: true } } },
      ...newestPage({ page, size }),
    });
    const invitations = await db.invitation.findMany({
      where: { teamId, expiresAt: { gt: new Date() } },
      select: { id: true, role: true, expiresAt: true },
      orderBy: NEWEST_FIRST,
    });

    return {
      rows: members.map(({ id, userId, role, createdAt, user }) => ({
        id,
        userId,
        role,
        createdAt,
        ...user,
      })),
      total: await db.membership.count({ where }),
      invitations,
      linksAreLocal: LOOPBACK.test(runtime().publicUrl ?? ""),
    };
  },
});
