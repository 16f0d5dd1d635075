"use client";

import { useAtom } from "jotai";
import { Pin } from "lucide-react";
import { AutoRefresh } from "@/components/running/auto-refresh";
import { StatusBadge } from "@/components/running/status-badge";
import type { ExperimentRow } from "@/lib/actions/views";
import { plural } from "@/lib/core/values/text";
import { RowName } from "../shell/row-name";
import { usePaths } from "../shell/viewer";
import { Checkbox } from "../ui/inputs";
import { Table, timeColumn } from "../ui/table";
import { Figures } from "./figures";
import { selectionAtom } from "./selected-experiments";
import { agentLabel } from "./wording";

/** The agent's name, with its dataset below. */
function ExperimentName({ row }: { row: ExperimentRow }) {
  const paths = usePaths();
  const size = plural(row.caseCount, "case") + (row.repetitions > 1 ? ` × ${row.repetitions}` : "");
  const runOn = new Set([row.name, row.dataset.name, row.slice?.name, size].filter(Boolean));

  return (
    <>
      <RowName
        href={paths.item("experiments", row.id)}
        item={{ name: agentLabel(row.agent), sample: row.sample }}
      >
        {row.isPinned && <Pin role="img" aria-label="The dataset's baseline" className="text-accent-ink" />}
      </RowName>{" "}
      <span className="block text-xs text-muted">{[...runOn].join(" · ")}</span>
    </>
  );
}

export function ExperimentsTable({ rows }: { rows: ExperimentRow[] }) {
  const [selection, setSelection] = useAtom(selectionAtom);
  const toggle = (row: ExperimentRow, isOn: boolean) =>
    setSelection([...selection.filter(({ id }) => id !== row.id), ...(isOn ? [row] : [])]);

  return (
    <>
      {rows.some((row) => row.moving) && <AutoRefresh />}
      <Table
        label="Experiments"
        rows={rows}
        columns={[
          {
            title: "Select",
            kind: "checkbox",
            width: 2.5,
            cell: (row) => (
              <Checkbox
                className="relative z-1 min-w-6"
                aria-label={`Select ${agentLabel(row.agent)}`}
                checked={selection.some(({ id }) => id === row.id)}
                onValue={(isOn) => toggle(row, isOn)}
              />
            ),
          },
          { title: "Experiment", kind: "name", cell: (row) => <ExperimentName row={row} /> },
          { title: "Scores", width: 18, cell: (row) => <Figures row={row} most={2} /> },
          {
            title: "Status",
            kind: "status",
            width: 10.5,
            cell: ({ status }) => <StatusBadge status={status} />,
          },
          timeColumn("Launched", "createdAt"),
        ]}
      />
    </>
  );
}
