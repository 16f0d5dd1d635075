"use client";

import { useAtom } from "jotai";
import { Pin } from "lucide-react";
import type { ExperimentRow } from "@/lib/actions/views";
import { formatCount } from "@/lib/core/text";
import { NameCell } from "../shell/name-cell";
import { usePaths } from "../shell/viewer";
import { Checkbox } from "../ui/inputs";
import { Table, Td, Th, Tr } from "../ui/table";
import { Time } from "../ui/time";
import { Figures } from "./figures";
import { KeepFresh } from "./keep-fresh";
import { selectionAtom } from "./selected-experiments";
import { StatusBadge } from "./status-badge";
import { agentLabel } from "./wording";

export function ExperimentsTable({ rows }: { rows: ExperimentRow[] }) {
  const paths = usePaths();
  const [selection, setSelection] = useAtom(selectionAtom);
  const toggle = (row: ExperimentRow, isOn: boolean) =>
    setSelection([...selection.filter(({ id }) => id !== row.id), ...(isOn ? [row] : [])]);

  return (
    <>
      {rows.some((row) => row.moving) && <KeepFresh />}
      <Table label="Experiments" className="min-w-260">
        <thead>
          <tr>
            <Th className="w-10">
              <span className="sr-only">Select</span>
            </Th>
            <Th>Agent</Th>
            <Th>Run on</Th>
            <Th className="w-22 text-right">Cases</Th>
            <Th className="w-[30%]">Scores</Th>
            <Th className="w-42">Status</Th>
            <Th className="w-42">Launched</Th>
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <Tr key={row.id}>
              <Td className="pr-0">
                <Checkbox
                  className="relative z-1 min-w-6"
                  aria-label={`Select ${agentLabel(row.agent)}`}
                  checked={selection.some(({ id }) => id === row.id)}
                  onChange={({ target }) => toggle(row, target.checked)}
                />
              </Td>
              <NameCell
                href={paths.item("experiments", row.id)}
                item={{ name: agentLabel(row.agent), sample: row.sample }}
              >
                {row.isPinned && (
                  <Pin role="img" aria-label="The dataset's baseline" className="text-accent-ink" />
                )}
              </NameCell>
              <Td className="text-muted">
                {row.name === row.dataset.name ? row.name : `${row.name} · ${row.dataset.name}`}
                {row.slice && ` · ${row.slice.name}`}
              </Td>
              <Td className="text-right text-muted">
                {formatCount(row.caseCount)}
                {row.repetitions > 1 && ` × ${row.repetitions}`}
              </Td>
              <Td>
                <Figures row={row} most={2} />
              </Td>
              <Td>
                <StatusBadge status={row.status} />
              </Td>
              <Td className="text-muted">
                <Time value={row.createdAt} />
              </Td>
            </Tr>
          ))}
        </tbody>
      </Table>
    </>
  );
}
