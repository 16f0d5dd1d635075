"use client";

import { useQueryState } from "nuqs";
import type { CaseRow } from "@/lib/actions/views";
import { useRequestQuery } from "../data/use-request";
import { ErrorCallout } from "../ui/callout";
import { Sheet } from "../ui/sheet";
import { Loading } from "../ui/spinner";
import { RowButton, Table, Td, Th, Tr } from "../ui/table";
import { Preview } from "../ui/value";
import { CaseView } from "./case-view";

export function CasesTable({ rows }: { rows: CaseRow[] }) {
  const [open, setOpen] = useQueryState("case");

  return (
    <>
      <Table label="Cases">
        <thead>
          <tr>
            <Th className="w-44">Id</Th>
            <Th>Input</Th>
            <Th className="w-1/4">Expected</Th>
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <Tr key={row.revisionId}>
              <Td>
                <RowButton onClick={() => setOpen(row.revisionId)}>{row.caseId}</RowButton>
              </Td>
              <Td>
                <Preview text={row.input} />
              </Td>
              <Td>
                <Preview text={row.expected} />
              </Td>
            </Tr>
          ))}
        </tbody>
      </Table>
      {open && <CaseSheet revisionId={open} onClose={() => setOpen(null)} />}
    </>
  );
}

function CaseSheet({ revisionId, onClose }: { revisionId: string; onClose(): void }) {
  const { data, error, isPending } = useRequestQuery("getCase", { revisionId });
  return (
    <Sheet title={data?.caseId ?? "Case"} onClose={onClose}>
      {isPending && <Loading />}
      <ErrorCallout error={error} />
      {data && <CaseView {...data} />}
    </Sheet>
  );
}
