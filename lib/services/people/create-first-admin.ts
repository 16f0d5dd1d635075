import type { z } from "zod";
import { conflict, parseInput } from "@/lib/core/errors";
import { firstAdmin } from "@/lib/core/people/schema";
import { quote } from "@/lib/core/values/text";
import { hashPassword } from "@/lib/platform/passwords";
import { runtime } from "@/lib/platform/runtime";
import { audit } from "../audit/audit";
import { slugOf } from "./slug";

/** The first segments of Assay's own URLs. */
const RESERVED_SLUGS = ["api", "login", "setup", "invite", "reset", "management"];

/** For a caller who has shown that they run the server: by its command line, or by the link that it printed. */
export async function createFirstAdmin(input: z.input<typeof firstAdmin>) {
  const { name, email, password, organization, team } = parseInput(firstAdmin, input);
  const passwordHash = await hashPassword(password);
  const slug = slugOf(organization, "org");
  const orgSlug = RESERVED_SLUGS.includes(slug) ? `${slug}-org` : slug;

  return runtime().db.$transaction(async (tx) => {
    await tx.$executeRaw`LOCK TABLE "User" IN EXCLUSIVE MODE`;
    if ((await tx.user.count()) > 0) throw conflict("Assay already has an admin. Sign in instead.");

    await tx.setupLink.deleteMany();
    const member = await tx.membership.create({
      data: {
        role: "admin",
        user: { create: { name, email, passwordHash } },
        team: { create: { name: team, organization: { create: { name: organization, slug: orgSlug } } } },
      },
    });
    await audit(tx, member, "people", `Created the team ${quote(team)}`);
    return { orgSlug, teamId: member.teamId, userId: member.userId };
  });
}
