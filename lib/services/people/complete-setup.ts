import type { z } from "zod";
import { AppError } from "@/lib/core/errors";
import type { firstAdmin } from "@/lib/core/people/schema";
import { createFirstAdmin } from "./create-first-admin";
import { isLiveSetupLink } from "./setup-link";

export async function completeSetup(
  token: string,
  admin: z.input<typeof firstAdmin>,
): Promise<{ orgSlug: string }> {
  if (!(await isLiveSetupLink(token))) {
    throw new AppError("not_authorized", "This link has been used, or is not the one that Assay printed.");
  }
  const { orgSlug } = await createFirstAdmin(admin);
  return { orgSlug };
}
