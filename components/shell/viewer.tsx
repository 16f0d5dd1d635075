"use client";

import { createContext, use, type ReactNode } from "react";
import { can, type Permission } from "@/lib/core/people/permissions";
import type { Viewer } from "@/lib/core/people/viewer";
import { consolePaths } from "@/lib/core/web/paths";

const ViewerContext = createContext<Viewer | null>(null);

export function ViewerProvider({ viewer, children }: { viewer: Viewer; children: ReactNode }) {
  return <ViewerContext value={viewer}>{children}</ViewerContext>;
}

export function useViewer(): Viewer {
  const viewer = use(ViewerContext);
  if (!viewer) throw new Error("This component belongs inside the console's layout.");
  return viewer;
}

export function usePaths() {
  return consolePaths(useViewer().place);
}

export function useCan(permission: Permission): boolean {
  return can(useViewer().role, permission);
}

export function Allowed({ to, children }: { to: Permission; children: ReactNode }) {
  return useCan(to) && children;
}
