"use client";

import type { ReactNode } from "react";
import type { MonitorReport } from "@/lib/actions/views";
import { formatRange } from "@/lib/core/values/format";
import { plural } from "@/lib/core/values/text";
import { Card } from "../ui/card";
import { TextLink } from "../ui/link";
import { Table, type Column } from "../ui/table";
import { TRAFFIC_MEASURES } from "./traffic-measures";
import { useTraceLinks } from "./use-trace-links";
import { describeCounts, formatRate } from "./wording";

type Row = MonitorReport["versions"][number];

/** No filter picks the traces that lack a version, so their figures have no links. */
function linked({ version }: Row, hrefOf: (within: { version: string }) => string, text: ReactNode) {
  return version === null ? text : <TextLink href={hrefOf({ version })}>{text}</TextLink>;
}

export function VersionsTable({ report }: { report: MonitorReport }) {
  const links = useTraceLinks(report);
  const { versions, versionCount } = report;

  const scoreColumns = report.scores.map(({ seriesId, name, isRetired, evaluatorVersion }): Column<Row> => ({
    title: isRetired ? `${name}, version ${evaluatorVersion}` : name,
    cell(row) {
      const figures = row.scores[seriesId];
      if (!figures) return null;
      const { figure, interval, failed } = figures;
      const failing = (within: { version: string }) => links.scored(seriesId, "fail", within);
      return (
        <>
          <span className="font-medium">{formatRate(figure)}</span>{" "}
          <span className="text-xs text-muted">{interval && formatRange(interval)}</span>
          <p className="text-xs text-muted">
            {failed > 0 && <>{linked(row, failing, plural(failed, "failed", "failed"))} · </>}
            {describeCounts(figures)}
          </p>
        </>
      );
    },
  }));

  const trafficColumns = TRAFFIC_MEASURES.map(({ title, format, filterOf }): Column<Row> => ({
    title,
    kind: "number",
    width: 7.5,
    cell: (row) =>
      linked(row, (within) => links.matching(filterOf?.(row.traffic), within), format(row.traffic)),
  }));

  return (
    <Card>
      <header className="border-b px-4 py-3 sm:px-5">
        <h2 className="font-semibold">By version</h2>
        <p className="mt-0.5 text-muted">
          The app&apos;s <code>service.version</code>, the latest first.
          {versionCount > versions.length && ` These are ${versions.length} of ${versionCount}.`}
        </p>
      </header>
      <Table
        label="Figures by version"
        rows={versions}
        columns={[
          {
            title: "Version",
            kind: "name",
            width: 9,
            cell: ({ version }) => <span className="font-medium">{version ?? "Not given"}</span>,
          },
          ...scoreColumns,
          ...trafficColumns,
        ]}
      />
    </Card>
  );
}
