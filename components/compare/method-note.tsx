import type { ComparedSeries } from "@/lib/core/compare/compare-arms";
import { formatNumber } from "@/lib/core/format";
import { formatCount, plural } from "@/lib/core/text";
import { Disclosure } from "../ui/disclosure";

const METHODS = { tango: "Tango's score interval", paired_t: "a paired t interval over case means" };

export function MethodNote({ series }: { series: ComparedSeries[] }) {
  return (
    <Disclosure title="How this was worked out">
      <div className="grid max-w-3xl gap-2 pb-2 pl-5 text-muted">
        <p>
          Each case is compared with itself on the other side, after its repetitions are averaged. The
          interval is the range of true differences that fit these results. The verdict is better or worse
          only if all of that range is on one side of no change.
        </p>
        <ul className="list-disc pl-4">
          {series.map(({ key, definition, estimate, confidence, pairedCases, improved, regressed }) => (
            <li key={key}>
              {definition.name}: {plural(pairedCases, "paired case")}, {formatCount(improved)} improved and{" "}
              {formatCount(regressed)} regressed
              {estimate && `; ${METHODS[estimate.method]}, at ${formatNumber(confidence * 100)}%`}.
            </li>
          ))}
        </ul>
        <p>
          Missing scores are never counted as zero. Where they could change the answer, there is no verdict.
          {series.length > 1 &&
            " Scores after the first get wider intervals, since each is one more chance of a false alarm."}
        </p>
      </div>
    </Disclosure>
  );
}
