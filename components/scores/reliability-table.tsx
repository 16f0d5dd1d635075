import type { ReactNode } from "react";
import { reliabilityOf } from "@/lib/core/stats/reliability";
import { formatCoefficient } from "@/lib/core/values/format";
import { formatCount, plural } from "@/lib/core/values/text";

type Row = NonNullable<ReturnType<typeof reliabilityOf>> & { label: ReactNode };

const MEASURES = [
  { key: "passAllK", name: "pass^k", meaning: "all of k tries pass" },
  { key: "passAtK", name: "pass@k", meaning: "some of k tries pass" },
] as const;

export function ReliabilityTable({ rows }: { rows: Row[] }) {
  const ks = Array.from({ length: Math.max(...rows.map(({ byK }) => byK.length)) }, (_, index) => index + 1);

  return (
    <div role="region" aria-label="Reliability" tabIndex={0} className="overflow-x-auto">
      <table className="text-right [&_:is(td,th)]:py-1 [&_:is(td,th)]:pr-3 sm:[&_:is(td,th)]:pr-5 [&_th]:font-normal">
        <thead className="text-xs text-muted">
          <tr>
            <th className="text-left">The chance that</th>
            {ks.map((k) => (
              <th key={k} scope="col" className="whitespace-nowrap">
                k = {k}
              </th>
            ))}
          </tr>
        </thead>
        {rows.map(({ label, byK, flaky, standardError }, index) => (
          <tbody key={index} className="border-t">
            <tr>
              <th scope="rowgroup" colSpan={ks.length + 1} className="text-left">
                <span className="flex flex-wrap items-baseline gap-x-2">
                  <span className="font-medium">{label}</span>
                  <span className="text-xs text-muted">
                    {plural(flaky, "flaky case")} of {formatCount(byK[0]?.cases ?? 0)} · standard error{" "}
                    {formatCoefficient(standardError)}
                  </span>
                </span>
              </th>
            </tr>
            {MEASURES.map(({ key, name, meaning }) => (
              <tr key={key}>
                <th scope="row" className="text-left text-muted">
                  {meaning} ({name})
                </th>
                {byK.map((row) => (
                  <td key={row.k} className="font-medium">
                    {formatCoefficient(row[key])}
                    {row.cases !== byK[0]?.cases && (
                      <span className="text-xs font-normal text-muted"> on {formatCount(row.cases)}</span>
                    )}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        ))}
      </table>
    </div>
  );
}
