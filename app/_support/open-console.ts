import { headers } from "next/headers";
import { notFound, redirect } from "next/navigation";
import type { SearchParams } from "nuqs/server";
import { cache, type ReactNode } from "react";
import { AppError } from "@/lib/core/errors";
import { can, type Permission } from "@/lib/core/people/permissions";
import { REQUEST_PATH_HEADER } from "@/lib/core/people/viewer";
import { consolePaths } from "@/lib/core/web/paths";
import { findViewers } from "@/lib/services/people/find-viewer";
import { sessionUserId } from "@/lib/services/people/session";
import type { UseCase } from "@/lib/services/use-case";

export interface PageProps<Params = object> {
  params: Promise<{ org: string } & Params>;
  searchParams: Promise<SearchParams>;
}

export type LayoutProps<Params = object> = Pick<PageProps<Params>, "params"> & { children: ReactNode };

/** `/ORG` opens any of the user's teams. A page below it belongs to one team, with no fallback to another. */
const namesNoTeam = (path: string) => /^\/[^/?]+(\?|$)/.test(path);

const requireViewer = cache(async (place: string | undefined) => {
  const path = (place && (await headers()).get(REQUEST_PATH_HEADER)) || "";
  const userId = await sessionUserId();
  if (!userId) redirect(path ? `/login?next=${encodeURIComponent(path)}` : "/login");

  const viewers = await findViewers(userId);
  if (!place) return viewers[0] ?? redirect("/login");

  // A link may give the organization alone, and name its team in `teamId`.
  const teamId = new URLSearchParams(path.split("?")[1]).get("teamId");
  const viewer =
    viewers.find((other) => (teamId ? other.teamId === teamId : other.place === place)) ??
    (namesNoTeam(path) ? viewers.find((other) => other.place.startsWith(`${place}~`)) : undefined);

  if (!viewer) notFound();
  if (viewer.place !== place) redirect(path.replace(/^\/[^/?]*/, `/${viewer.place}`));
  return viewer;
});

/** Every console page calls this first. With `needs`, only viewers with that permission may open the page. */
export async function openConsole(params: Promise<{ org?: string }>, needs?: Permission) {
  const viewer = await requireViewer((await params).org?.replace(/%7e/i, "~"));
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

  return { viewer, read, paths: consolePaths(viewer.place) };
}
