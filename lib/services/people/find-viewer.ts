import type { Viewer } from "@/lib/core/viewer";
import { runtime } from "@/lib/platform/runtime";

/** A signed-in user's own place in an organization, or in their first one. */
export async function findViewer(userId: string, orgSlug?: string): Promise<Viewer | null> {
  const memberships = await runtime().db.membership.findMany({
    where: { userId },
    orderBy: { id: "asc" },
    include: { user: { select: { name: true, email: true } }, team: { include: { organization: true } } },
  });

  const member = memberships.find(({ team }) => orgSlug === undefined || team.organization.slug === orgSlug);
  if (!member) return null;

  const { user, team, role } = member;
  return {
    userId,
    ...user,
    role,
    teamId: team.id,
    teamName: team.name,
    orgSlug: team.organization.slug,
    orgName: team.organization.name,
  };
}
