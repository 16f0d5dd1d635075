"use client";

import { RefreshCw } from "lucide-react";
import { LaunchLink } from "@/components/launching/launch-link";
import type { SliceRow } from "@/lib/actions/views";
import { describeFilter } from "@/lib/core/dataset/filter";
import { formatCount } from "@/lib/core/values/text";
import { useToastMutation } from "../data/use-action";
import { ArchiveButton } from "../shell/archive-button";
import { Allowed, usePaths } from "../shell/viewer";
import { Button } from "../ui/button";
import { Link } from "../ui/link";
import { RowActions, Table } from "../ui/table";
import { useSaveSlice } from "./use-save-slice";

export function SlicesTable({ datasetId, rows }: { datasetId: string; rows: SliceRow[] }) {
  const paths = usePaths();
  const refresh = useToastMutation({ mutationFn: useSaveSlice() });

  return (
    <Table
      label="Slices"
      rows={rows}
      columns={[
        {
          title: "Name",
          kind: "name",
          cell: ({ id, name }) => (
            <Link href={`${paths.dataset(datasetId)}?slice=${id}`} className="font-medium hover:underline">
              {name}
            </Link>
          ),
        },
        {
          title: "Picked",
          isMuted: true,
          cell: ({ filter }) => (filter ? `Where ${describeFilter(filter) || "anything goes"}` : "By hand"),
        },
        { title: "Cases", width: 5, isMuted: true, cell: ({ caseCount }) => formatCount(caseCount) },
        { title: "Version", width: 5, isMuted: true, cell: ({ version }) => version },
        {
          title: "Actions",
          kind: "actions",
          width: 21,
          cell: ({ id, name, filter, archived }) => (
            <RowActions>
              <Allowed to="evaluation.manage">
                {filter && !archived && (
                  <Button
                    variant="ghost"
                    title="Apply the filter to the latest version"
                    icon={<RefreshCw />}
                    onClick={() => refresh.mutate({ datasetId, name, cases: { by: "refresh" } })}
                  >
                    Refresh
                  </Button>
                )}
                <ArchiveButton noun="slice" item={{ id, archived }} />
              </Allowed>
              {!archived && (
                <LaunchLink variant="ghost" draft={{ datasetId, sliceId: id }}>
                  Launch
                </LaunchLink>
              )}
            </RowActions>
          ),
        },
      ]}
    />
  );
}
