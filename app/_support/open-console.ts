import { headers } from "next/headers";
import { notFound, redirect } from "next/navigation";
import type { SearchParams } from "nuqs/server";
import { cache } from "react";
import { AppError } from "@/lib/core/errors";
import { consolePaths } from "@/lib/core/paths";
import { can, type Permission } from "@/lib/core/permissions";
import { REQUEST_PATH_HEADER } from "@/lib/core/viewer";
import { findViewer } from "@/lib/services/people/find-viewer";
import { sessionUserId } from "@/lib/services/people/session";
import type { UseCase } from "@/lib/services/use-case";

export interface PageProps<Params = object> {
  params: Promise<{ org: string } & Params>;
  searchParams: Promise<SearchParams>;
}

const requireViewer = cache(async (orgSlug: string | undefined) => {
  const userId = await sessionUserId();
  const viewer = userId ? await findViewer(userId, orgSlug) : null;
  if (viewer) return viewer;
  if (userId && orgSlug) notFound();

  const wanted = orgSlug && (await headers()).get(REQUEST_PATH_HEADER);
  redirect(wanted ? `/login?next=${encodeURIComponent(wanted)}` : "/login");
});

/** What every page of the console starts from. With `needs`, the page is only for those who could use it. */
export async function openConsole(params: Promise<{ org?: string }>, needs?: Permission) {
  const viewer = await requireViewer((await params).org);
  if (needs && !can(viewer.role, needs)) notFound();

  async function read<Input, Output>(query: UseCase<Input, Output>, input: Input): Promise<Output> {
    try {
      return await query({ userId: viewer.userId, teamId: viewer.teamId }, input);
    } catch (error) {
      if (error instanceof AppError && (error.code === "not_found" || error.code === "not_authorized"))
        notFound();
      throw error;
    }
  }

  return { viewer, read, paths: consolePaths(viewer.orgSlug) };
}
