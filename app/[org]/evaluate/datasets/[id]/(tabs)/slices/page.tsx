import { SlicesTable } from "@/components/datasets/slices-table";
import { EmptyState } from "@/components/ui/empty-state";
import { ListFrame } from "@/components/ui/list-frame";
import { loadListParams } from "@/components/ui/list-params";
import { listSlices } from "@/lib/services/datasets/slices/list-slices";
import { openDataset, type DatasetPageProps } from "../open-dataset";

export default async function Slices({ params, searchParams }: DatasetPageProps) {
  const { dataset, read } = await openDataset(params);
  const { rows, total } = await read(listSlices, {
    datasetId: dataset.id,
    ...(await loadListParams(searchParams)),
  });
  const empty = (
    <EmptyState title="No slices yet">
      A slice is a named part of the dataset to launch on. Under Cases, filter or select some and save them as
      one.
    </EmptyState>
  );

  return (
    <ListFrame noun="slices" total={total} empty={empty}>
      <SlicesTable datasetId={dataset.id} rows={rows} />
    </ListFrame>
  );
}
