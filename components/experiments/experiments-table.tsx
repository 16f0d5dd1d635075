import type { ExperimentRow } from "@/lib/actions/views";
import type { ConsolePaths } from "@/lib/core/paths";
import { formatCount } from "@/lib/core/text";
import { NameCell } from "../shell/name-cell";
import { Table, Td, Th, Tr } from "../ui/table";
import { Time } from "../ui/time";
import { KeepFresh } from "./keep-fresh";
import { PrimaryFigure } from "./primary-figure";
import { StatusBadge } from "./status-badge";
import { agentLabel } from "./wording";

export function ExperimentsTable({ rows, paths }: { rows: ExperimentRow[]; paths: ConsolePaths }) {
  return (
    <>
      {rows.some((row) => row.moving) && <KeepFresh />}
      <Table label="Experiments" className="min-w-240">
        <thead>
          <tr>
            <Th>Agent</Th>
            <Th>Run on</Th>
            <Th className="w-24 text-right">Cases</Th>
            <Th>Primary score</Th>
            <Th className="w-44">Status</Th>
            <Th className="w-44">Launched</Th>
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <Tr key={row.id}>
              <NameCell
                href={paths.item("experiments", row.id)}
                item={{ name: agentLabel(row.agent), sample: row.sample }}
              />
              <Td className="text-muted">
                {row.name === row.dataset.name ? row.name : `${row.name} · ${row.dataset.name}`}
                {row.slice && ` · ${row.slice.name}`}
              </Td>
              <Td className="text-right text-muted">
                {formatCount(row.caseCount)}
                {row.repetitions > 1 && ` × ${row.repetitions}`}
              </Td>
              <Td>
                <PrimaryFigure {...row} />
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
