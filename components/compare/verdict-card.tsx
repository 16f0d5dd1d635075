import { TriangleAlert } from "lucide-react";
import type { ComparisonResult, ComparisonView } from "@/lib/actions/views";
import { Card } from "../ui/card";
import { cn } from "../ui/cn";
import { TONE_FILL, TONE_TEXT } from "../ui/tone";
import { caveatsOf } from "./caveats";
import { SeriesTable } from "./series-table";
import { VERDICT_LOOKS } from "./verdict-looks";

export function VerdictCard({ view, result }: { view: ComparisonView; result: ComparisonResult }) {
  const { tone, Icon } = VERDICT_LOOKS[result.verdict];
  const caveats = caveatsOf(view, result);

  return (
    <Card>
      <section aria-label="Verdict" data-verdict={result.verdict} className="flex gap-4 p-4 sm:p-5">
        <span
          className={cn(
            "grid size-11 shrink-0 place-items-center rounded-full max-sm:hidden",
            TONE_FILL[tone],
            TONE_TEXT[tone],
          )}
        >
          <Icon className="size-5" aria-hidden />
        </span>
        <div className="min-w-0 wrap-anywhere">
          <h2 className="text-xl font-semibold tracking-tight text-pretty normal-nums sm:text-[1.375rem]/7">
            {result.headline.sentence}
          </h2>
          <p className="mt-1 text-muted">{result.headline.detail}</p>
          <ul className="mt-3 grid gap-1 empty:hidden">
            {caveats.map((caveat) => (
              <li key={caveat} className="flex gap-2">
                <TriangleAlert className="mt-0.5 text-warn" aria-hidden /> {caveat}
              </li>
            ))}
          </ul>
        </div>
      </section>
      {result.series.length > 0 && <SeriesTable series={result.series} names={view.names} />}
    </Card>
  );
}
