import { openConsole, type PageProps } from "@/app/_support/open-console";
import { ImportForm } from "@/components/datasets/import-form";
import { PageHeader } from "@/components/ui/page-header";
import { getDataset } from "@/lib/services/datasets/get-dataset";

export default async function ImportMore({ params }: PageProps<{ id: string }>) {
  const { read, paths } = await openConsole(params, "evaluation.manage");
  const { id, name } = await read(getDataset, { datasetId: (await params).id });

  return (
    <>
      <PageHeader
        parent={{ label: name, href: paths.dataset(id) }}
        title="Import cases"
        description="A case replaces the one with its id, and the others stay. Earlier versions and experiments do not change."
      />
      <ImportForm datasetId={id} />
    </>
  );
}
