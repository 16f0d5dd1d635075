import { RestoreButton } from "@/components/datasets/restore-button";
import { LaunchLink } from "@/components/launching/launch-link";
import { ButtonLink } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";
import { Link } from "@/components/ui/link";
import { ListFrame } from "@/components/ui/list-frame";
import { loadListParams } from "@/components/ui/list-params";
import { RowActions, Table } from "@/components/ui/table";
import { Time } from "@/components/ui/time";
import { formatCount } from "@/lib/core/values/text";
import { listVersions } from "@/lib/services/datasets/list-versions";
import { openDataset, type DatasetPageProps } from "../open-dataset";

export default async function Versions({ params, searchParams }: DatasetPageProps) {
  const { dataset, read, paths } = await openDataset(params);
  const datasetId = dataset.id;
  const { rows, total } = await read(listVersions, { datasetId, ...(await loadListParams(searchParams)) });

  return (
    <ListFrame
      noun="versions"
      total={total}
      filter={false}
      empty={<EmptyState title="No versions yet">Each import and each saved draft makes one.</EmptyState>}
    >
      <Table
        label="Versions"
        rows={rows}
        keyOf={({ version }) => version}
        columns={[
          {
            title: "Version",
            kind: "name",
            width: 7,
            cell: ({ version }) => (
              <Link
                href={`${paths.dataset(datasetId)}?version=${version}`}
                className="font-medium hover:underline"
              >
                Version {version}
              </Link>
            ),
          },
          { title: "What changed", cell: ({ message }) => message },
          { title: "Cases", width: 5, isMuted: true, cell: ({ caseCount }) => formatCount(caseCount) },
          { title: "By", width: 8, isMuted: true, cell: ({ author }) => author },
          { title: "When", width: 10, isMuted: true, cell: ({ createdAt }) => <Time value={createdAt} /> },
          {
            title: "Actions",
            kind: "actions",
            width: 19,
            cell: ({ version }) => (
              <RowActions>
                {version < dataset.version && (
                  <RestoreButton datasetId={datasetId} version={version} latest={dataset.version} />
                )}
                <ButtonLink
                  variant="ghost"
                  href={`${paths.dataset(datasetId, "changes")}?from=${version - 1}&to=${version}`}
                >
                  Changes
                </ButtonLink>
                <LaunchLink
                  variant="ghost"
                  draft={{ datasetId, datasetVersion: version < dataset.version ? String(version) : "" }}
                >
                  Launch
                </LaunchLink>
              </RowActions>
            ),
          },
        ]}
      />
    </ListFrame>
  );
}
