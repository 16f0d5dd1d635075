"use client";

import { RefreshCw } from "lucide-react";
import { archiveSliceAction } from "@/lib/actions/datasets";
import type { SliceRow } from "@/lib/actions/views";
import { describeFilter } from "@/lib/core/dataset/filter";
import { formatCount } from "@/lib/core/text";
import { useToastMutation } from "../data/use-action";
import { LaunchLink } from "../experiments/launch-link";
import { ArchiveButton } from "../shell/archive-button";
import { Allowed, usePaths } from "../shell/viewer";
import { Button } from "../ui/button";
import { Link } from "../ui/link";
import { Table, Td, Th, Tr } from "../ui/table";
import { useSaveSlice } from "./use-save-slice";

export function SlicesTable({ datasetId, rows }: { datasetId: string; rows: SliceRow[] }) {
  const paths = usePaths();
  const refresh = useToastMutation({ mutationFn: useSaveSlice() });

  return (
    <Table label="Slices" className="min-w-220">
      <thead>
        <tr>
          <Th>Name</Th>
          <Th>Picked</Th>
          <Th className="w-20">Cases</Th>
          <Th className="w-20">Version</Th>
          <Th className="w-88">
            <span className="sr-only">Actions</span>
          </Th>
        </tr>
      </thead>
      <tbody>
        {rows.map(({ id, name, filter, caseCount, version, archived }) => (
          <Tr key={id}>
            <Td>
              <Link href={`${paths.dataset(datasetId)}?slice=${id}`} className="font-medium hover:underline">
                {name}
              </Link>
            </Td>
            <Td className="text-muted">
              {filter ? `Where ${describeFilter(filter) || "anything goes"}` : "By hand"}
            </Td>
            <Td className="text-muted">{formatCount(caseCount)}</Td>
            <Td className="text-muted">{version}</Td>
            <Td>
              <div className="flex justify-end">
                <Allowed to="evaluation.manage">
                  {filter && !archived && (
                    <Button
                      variant="ghost"
                      title="Apply the filter to the latest version"
                      icon={<RefreshCw />}
                      onClick={() => refresh.mutate({ datasetId, name, cases: { by: "filter", ...filter } })}
                    >
                      Refresh
                    </Button>
                  )}
                  <ArchiveButton action={archiveSliceAction} item={{ id, archived }} />
                </Allowed>
                {!archived && (
                  <LaunchLink variant="ghost" draft={{ datasetId, sliceId: id }}>
                    Launch
                  </LaunchLink>
                )}
              </div>
            </Td>
          </Tr>
        ))}
      </tbody>
    </Table>
  );
}
