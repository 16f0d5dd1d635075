import type { z } from "zod";
import { AppError, parseInput } from "@/lib/core/errors";
import { firstAdmin } from "@/lib/core/schemas/people";
import { hashPassword } from "@/lib/platform/passwords";
import { runtime } from "@/lib/platform/runtime";

/** These begin addresses of Assay's own. */
const RESERVED_SLUGS = ["api", "login", "setup", "invite", "management"];

function slugOf(name: string): string {
  const words = name
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .toLowerCase()
    .match(/[a-z0-9]+/g);
  const slug = words?.join("-").slice(0, 40) ?? "org";
  return RESERVED_SLUGS.includes(slug) ? `${slug}-org` : slug;
}

/** For a caller who has shown that they run the server: by its command line, or by the link that it printed. */
export async function createFirstAdmin(input: z.input<typeof firstAdmin>) {
  const { name, email, password, organization, team } = parseInput(firstAdmin, input);
  const passwordHash = await hashPassword(password);
  const orgSlug = slugOf(organization);

  return runtime().db.$transaction(async (tx) => {
    await tx.$executeRaw`LOCK TABLE "User" IN EXCLUSIVE MODE`;
    if ((await tx.user.count()) > 0)
      throw new AppError("resource_conflict", "Assay already has an admin. Sign in instead.");

    await tx.setupLink.deleteMany();
    const member = await tx.membership.create({
      data: {
        role: "admin",
        user: { create: { name, email, passwordHash } },
        team: { create: { name: team, organization: { create: { name: organization, slug: orgSlug } } } },
      },
    });
    return { orgSlug, teamId: member.teamId, userId: member.userId };
  });
}
