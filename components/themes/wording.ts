import type { ThemeView } from "@/lib/actions/views";
import { formatPercent, formatRange } from "@/lib/core/values/format";
import { formatCount, plural } from "@/lib/core/values/text";

export function describeRate({ figure, interval }: NonNullable<ThemeView["rate"]>): string {
  return formatPercent(figure) + (interval ? ` (${formatRange(interval)})` : "");
}

export function describeOutputs({ byPeople, byModel }: Pick<ThemeView, "byPeople" | "byModel">): string {
  if (byPeople === 0 && byModel > 0) return `${plural(byModel, "output")}, by a model`;
  return plural(byPeople, "output") + (byModel > 0 ? `, and ${formatCount(byModel)} by a model` : "");
}
