"use client";

import { Badge } from "../ui/badge";
import { useFilter } from "./editor/use-filter";

export function VersionBadge({ latest }: { latest: number }) {
  const [{ version }] = useFilter();
  if (version !== null && version < latest)
    return <Badge tone="warn">{`Version ${version} of ${latest}`}</Badge>;
  return <Badge>{latest > 0 ? `Version ${latest}` : "Empty"}</Badge>;
}
