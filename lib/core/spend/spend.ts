import { sum } from "../stats/moments";
import { formatUsd } from "../values/format";
import { plural } from "../values/text";

export const CAP_NAMES = { budget: "monthly budget", judge: "monthly judge cap" } as const;

export type Cap = keyof typeof CAP_NAMES;

export type Purpose = "generation" | "grading";

/** The budget blocks every call. The judge cap blocks only evaluators' calls. */
export function capBlocks(cap: Cap | null, purpose: Purpose): cap is Cap {
  return cap === "budget" || (cap === "judge" && purpose === "grading");
}

/** Such as 2027-01. Months are in UTC. */
export function monthOf(time: Date): string {
  return time.toISOString().slice(0, 7);
}

/** What some calls cost or would cost. `costUsd` leaves out the unpriced ones, and is null if all are. */
export interface Cost {
  calls: number;
  unpriced: number;
  costUsd: number | null;
}

export function addCosts(costs: readonly Cost[]): Cost {
  const known = costs.flatMap(({ costUsd }) => costUsd ?? []);
  const calls = sum(costs.map((cost) => cost.calls));
  return {
    calls,
    unpriced: sum(costs.map((cost) => cost.unpriced)),
    costUsd: known.length > 0 || calls === 0 ? sum(known) : null,
  };
}

/** Formats a cost, and says so if some of it is unknown. */
export function formatCost({ costUsd, unpriced }: Cost): string {
  if (costUsd === null || unpriced === 0) return formatUsd(costUsd);
  return `${formatUsd(costUsd)} + ${plural(unpriced, "call")} of unknown cost`;
}
