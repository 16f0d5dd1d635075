import { Fragment } from "react";
import type { CalibrationView } from "@/lib/actions/views";
import { ENOUGH_LABELS, WEAK_KAPPA } from "@/lib/core/evaluator/judge-check";
import { formatCoefficient, formatPercent, formatRange } from "@/lib/core/values/format";
import { formatCount, plural } from "@/lib/core/values/text";
import type { ConsolePaths } from "@/lib/core/web/paths";
import { Card } from "../ui/card";
import { cn } from "../ui/cn";
import { Facts } from "../ui/facts";
import { TextLink } from "../ui/link";

/** Words for kappa, following Landis and Koch, whose "substantial" begins at 0.61. */
function readingOf({ kappa, total }: CalibrationView): string {
  if (total < ENOUGH_LABELS) return `That is too few to tell. Check at least ${ENOUGH_LABELS}.`;
  if (kappa === null) return "Every answer is the same, so agreement cannot be told from chance.";
  if (kappa > 0.6) return "That is well beyond what chance would give.";
  return kappa > WEAK_KAPPA
    ? "That is only moderately beyond chance. Read the disagreements before you rely on it."
    : `That is ${kappa > 0 ? "little" : "no"} more than chance would give. Do not rely on it.`;
}

export function CalibrationReport({ report, paths }: { report: CalibrationView; paths: ConsolePaths }) {
  const { agree, total, agreement, interval, kappa, unreadable, split, taught, reviews } = report;

  return (
    <Card
      role="region"
      aria-label="Agreement"
      className="flex flex-wrap items-start gap-x-10 gap-y-5 p-4 sm:p-5"
    >
      <div className="grid min-w-0 flex-1 basis-80 grid-cols-1 gap-4">
        <div>
          <h2 className="text-xl font-semibold tracking-tight normal-nums">
            It agrees with people on {formatCount(agree)} of {formatCount(total)}
          </h2>
          <p className="mt-1 text-muted">{readingOf(report)}</p>
        </div>
        <Facts
          items={{
            "Agreement, with its 95% interval":
              agreement !== null && `${formatPercent(agreement)} (${formatRange(interval ?? [])})`,
            "Cohen's kappa": formatCoefficient(kappa),
            "Left out": `${formatCount(unreadable)} unreadable${split > 0 ? `, ${formatCount(split)} with no majority` : ""}`,
          }}
        />
        <p className="text-xs text-muted">
          People&apos;s answer is the settled label, or else the majority. An unreadable verdict is any
          grading error.{" "}
          {agreement !== null &&
            Math.abs(agreement - agree / total) > 1e-9 &&
            "In the percentage, the outputs of one case or session count as one between them. "}
          {taught > 0 &&
            `Left out as well: ${plural(taught, "output")} of the working half, from which this version may have been written. `}
          Labels are from{" "}
          {reviews.map(({ id, name }, index) => (
            <Fragment key={id}>
              {index > 0 && ", "}
              <TextLink href={paths.review(id)}>{name}</TextLink>
            </Fragment>
          ))}
          .
        </p>
      </div>
      <ConfusionMatrix {...report} />
    </Card>
  );
}

function ConfusionMatrix({ categories, confusion }: CalibrationView) {
  const most = Math.max(1, ...confusion.flat());
  const shade = (count: number, isAgreement: boolean) => ({
    background: `color-mix(in srgb, var(${isAgreement ? "--good" : "--bad"}) ${count === 0 ? 0 : 6 + (26 * count) / most}%, var(--raised))`,
  });

  return (
    <div role="region" aria-label="Confusion matrix" tabIndex={0} className="max-w-full overflow-x-auto">
      <table className="border-separate border-spacing-1 text-center [&_th]:px-2 [&_th]:text-xs [&_th]:font-medium [&_th]:text-muted">
        <thead>
          <tr>
            <td />
            <th scope="colgroup" colSpan={categories.length}>
              The evaluator said
            </th>
          </tr>
          <tr>
            <th scope="col" className="text-right">
              People said
            </th>
            {categories.map((category) => (
              <th key={category} scope="col">
                {category}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {confusion.map((counts, row) => (
            <tr key={row}>
              <th scope="row" className="text-right">
                {categories[row]}
              </th>
              {counts.map((count, column) => (
                <td
                  key={column}
                  className={cn("h-10 min-w-16 rounded", row === column && "font-semibold")}
                  style={shade(count, row === column)}
                >
                  {formatCount(count)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
