import { openConsole, type PageProps } from "@/app/_support/open-console";
import { getDataset } from "@/lib/services/datasets/get-dataset";

export type DatasetPageProps = PageProps<{ id: string }>;

export async function openDataset(params: DatasetPageProps["params"]) {
  const opened = await openConsole(params);
  return { ...opened, dataset: await opened.read(getDataset, { datasetId: (await params).id }) };
}
