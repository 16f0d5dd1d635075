import type { ScoreFigures } from "@/lib/core/monitor/tally";
import { formatNumber, formatPercent } from "@/lib/core/values/format";
import { formatCount } from "@/lib/core/values/text";

export const formatRate = (rate: number | null) => (rate === null ? "—" : formatPercent(rate));

/** For a share that someone chose, such as a floor, so without needless decimals. */
export const formatShare = (share: number) => `${formatNumber(share * 100)}%`;

type Counts = Pick<ScoreFigures, "graded" | "errored" | "waiting"> & { skipped?: number };

/** The counts that stand beside a pass rate. */
export function describeCounts({ graded, errored, waiting, skipped = 0 }: Counts): string {
  const gaps = Object.entries({ errored, waiting, skipped }).filter(([, count]) => count > 0);
  return [["graded", graded] as const, ...gaps]
    .map(([word, count]) => `${formatCount(count)} ${word}`)
    .join(" · ");
}
