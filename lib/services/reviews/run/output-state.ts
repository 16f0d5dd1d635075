import type { OutputState } from "@/lib/core/review/scenario";
import type { Attempt, Scenario } from "@/lib/platform/database/client";

export function outputState(
  { runs }: Pick<Scenario, "runs">,
  { status }: Pick<Attempt, "status">,
): OutputState {
  if (status === "succeeded") return "ready";
  if (status === "failed" || status === "indeterminate") return "failed";
  return runs > 0 ? "running" : "none";
}
