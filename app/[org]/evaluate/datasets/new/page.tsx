import { openConsole, type PageProps } from "@/app/_support/open-console";
import { ImportForm } from "@/components/datasets/import-form";
import { StartEmpty } from "@/components/datasets/start-empty";
import { PageHeader } from "@/components/ui/page-header";

export default async function NewDataset({ params }: PageProps) {
  const { paths } = await openConsole(params, "evaluation.manage");
  return (
    <>
      <PageHeader
        parent={{ label: "Datasets", href: paths.list("datasets") }}
        title="Import cases"
        description="Nothing is stored until you have seen the preview."
      >
        <StartEmpty />
      </PageHeader>
      <ImportForm />
    </>
  );
}
