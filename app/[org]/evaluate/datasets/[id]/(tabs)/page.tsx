import { Editor } from "@/components/datasets/editor/editor";
import { openDataset, type DatasetPageProps } from "./open-dataset";

export default async function Cases({ params }: DatasetPageProps) {
  return <Editor dataset={(await openDataset(params)).dataset} />;
}
