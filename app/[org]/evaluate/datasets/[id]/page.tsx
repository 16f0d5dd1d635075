import { Upload } from "lucide-react";
import { openConsole, type PageProps } from "@/app/_support/open-console";
import { CasesTable } from "@/components/datasets/cases-table";
import { LaunchLink } from "@/components/experiments/launch-link";
import { ArchiveButton } from "@/components/shell/archive-button";
import { ItemBadges } from "@/components/shell/item-badges";
import { Allowed } from "@/components/shell/viewer";
import { ButtonLink } from "@/components/ui/button";
import { ListFrame } from "@/components/ui/list-frame";
import { loadListParams } from "@/components/ui/list-params";
import { PageHeader } from "@/components/ui/page-header";
import { ParamSelect } from "@/components/ui/param-select";
import { Time } from "@/components/ui/time";
import { archiveDatasetAction } from "@/lib/actions/datasets";
import { plural } from "@/lib/core/text";
import { getDataset } from "@/lib/services/datasets/get-dataset";
import { listCases } from "@/lib/services/datasets/list-cases";

export default async function Dataset({ params, searchParams }: PageProps<{ id: string }>) {
  const { read, paths } = await openConsole(params);
  const dataset = await read(getDataset, { datasetId: (await params).id });

  const wanted = Number((await searchParams).version);
  const shown = dataset.versions.find(({ version }) => version === wanted) ?? dataset.versions[0];
  const { search, page } = await loadListParams(searchParams);
  const { rows, total } = await read(listCases, {
    datasetId: dataset.id,
    version: shown?.version,
    search,
    page,
  });

  const versions = dataset.versions.map(({ version }) => ({
    value: String(version),
    label: `Version ${version}${version === dataset.version ? " (latest)" : ""}`,
  }));

  return (
    <>
      <PageHeader
        parent={{ label: "Datasets", href: paths.list("datasets") }}
        title={dataset.name}
        badges={<ItemBadges item={dataset} />}
        description={
          shown ? (
            <>
              {plural(shown.caseCount, "case")} · {shown.message} · <Time value={shown.createdAt} />
            </>
          ) : (
            "No cases yet. Import a file to add some."
          )
        }
      >
        <Allowed to="evaluation.manage">
          <ArchiveButton action={archiveDatasetAction} item={dataset} />
          <ButtonLink icon={<Upload />} href={`${paths.item("datasets", dataset.id)}/import`}>
            Import more
          </ButtonLink>
        </Allowed>
        <LaunchLink draft={{ datasetId: dataset.id }} />
      </PageHeader>

      {shown && (
        <ListFrame
          noun="cases"
          total={total}
          filter={
            <ParamSelect param="version" label="Version" value={String(shown.version)} options={versions} />
          }
        >
          <CasesTable rows={rows} />
        </ListFrame>
      )}
    </>
  );
}
