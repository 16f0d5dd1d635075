import { formatCoefficient, formatPercent } from "@/lib/core/format";
import type { FieldReport } from "@/lib/core/review/report";
import { formatCount, plural } from "@/lib/core/text";
import { Panel } from "../ui/card";
import { Meter } from "../ui/meter";

/** Krippendorff's own guide: rely on data from 0.8, and draw only tentative conclusions from 0.667. */
function readingOf(alpha: number): string {
  if (alpha >= 0.8) return "Reviewers agree well.";
  return alpha >= 0.667
    ? "Reviewers agree fairly well."
    : "Allowing for chance, reviewers agree too little. Clearer guidelines may help.";
}

interface Props {
  report: FieldReport;
  raters: { id: string; name: string }[];
  /** Names to show in place of the options' own. */
  optionNames?: Map<string, string>;
}

export function QuestionReport({
  report: { field, answers, distribution, alpha, pairs },
  raters,
  optionNames,
}: Props) {
  const named = pairs
    .map((pair) => ({
      ...pair,
      names: raters
        .filter(({ id }) => pair.raterIds.includes(id))
        .map(({ name }) => name)
        .join(" and "),
    }))
    .sort((a, b) => a.names.localeCompare(b.names));

  return (
    <Panel title={field.name} hint={plural(answers, "answer")}>
      <ul className="grid grid-cols-[fit-content(40%)_minmax(0,1fr)_auto_auto] items-center gap-x-3 gap-y-1.5">
        {distribution.map(({ label, count }) => (
          <li key={label} className="col-span-full grid grid-cols-subgrid items-center">
            <span className="truncate">{optionNames?.get(label) ?? label}</span>
            <Meter value={count} of={answers} className="h-2" />
            <span className="text-right">{formatCount(count)}</span>
            <span className="w-12 text-right text-muted">
              {answers > 0 && formatPercent(count / answers)}
            </span>
          </li>
        ))}
      </ul>

      <div className="grid grid-cols-1 gap-2 border-t pt-3">
        {alpha.value === null ? (
          <p className="text-muted">
            {alpha.scenarios === 0
              ? "Agreement shows once a scenario has two labels."
              : "Every answer is the same, so agreement cannot be told from chance."}
          </p>
        ) : (
          <p>
            <span className="font-medium">{readingOf(alpha.value)}</span>{" "}
            <span className="text-muted">
              Krippendorff&apos;s alpha {formatCoefficient(alpha.value)} ({alpha.level}), on{" "}
              {plural(alpha.scenarios, "scenario")}.
            </span>
          </p>
        )}
        {named.length > 0 && (
          <table
            aria-label={`Agreement on ${field.name}`}
            className="w-full text-right [&_:is(th,td):first-child]:text-left"
          >
            <thead className="text-xs text-muted">
              <tr className="*:py-1 *:font-medium">
                <th>Pair</th>
                <th>Same answer</th>
                <th>Cohen&apos;s kappa</th>
              </tr>
            </thead>
            <tbody>
              {named.map(({ raterIds, names, agree, total, kappa }) => (
                <tr key={raterIds.join()} className="*:py-0.5">
                  <td className="wrap-anywhere">{names}</td>
                  <td className="text-muted">
                    {formatCount(agree)} of {formatCount(total)}
                  </td>
                  <td>{formatCoefficient(kappa)}</td>
                </tr>
              ))}
            </tbody>
          </table>
        )}
      </div>
    </Panel>
  );
}
