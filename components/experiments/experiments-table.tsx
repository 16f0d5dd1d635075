"use client";

import { useAtom } from "jotai";
import { Pin } from "lucide-react";
import type { ExperimentRow } from "@/lib/actions/views";
import { formatCount } from "@/lib/core/text";
import { NameCell } from "../shell/name-cell";
import { usePaths } from "../shell/viewer";
import { cn } from "../ui/cn";
import { Checkbox } from "../ui/inputs";
import { Table, Td, Th, Tr, WIDE_ONLY } from "../ui/table";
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
      <Table label="Experiments" className="min-w-260 max-sm:min-w-0">
        <thead>
          <tr>
            <Th className="w-10">
              <span className="sr-only">Select</span>
            </Th>
            <Th>Agent</Th>
            <Th className={WIDE_ONLY}>Run on</Th>
            <Th className={cn("w-22 text-right", WIDE_ONLY)}>Cases</Th>
            <Th className="w-[45%] sm:w-[30%]">Scores</Th>
            <Th className={cn("w-42", WIDE_ONLY)}>Status</Th>
            <Th className={cn("w-42", WIDE_ONLY)}>Launched</Th>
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
              <Td className={cn("text-muted", WIDE_ONLY)}>
                {row.name === row.dataset.name ? row.name : `${row.name} · ${row.dataset.name}`}
                {row.slice && ` · ${row.slice.name}`}
              </Td>
              <Td className={cn("text-right text-muted", WIDE_ONLY)}>
                {formatCount(row.caseCount)}
                {row.repetitions > 1 && ` × ${row.repetitions}`}
              </Td>
              <Td>
                <Figures row={row} most={2} />
              </Td>
              <Td className={WIDE_ONLY}>
                <StatusBadge status={row.status} />
              </Td>
              <Td className={cn("text-muted", WIDE_ONLY)}>
                <Time value={row.createdAt} />
              </Td>
            </Tr>
          ))}
        </tbody>
      </Table>
    </>
  );
}
