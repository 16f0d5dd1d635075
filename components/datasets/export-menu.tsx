"use client";

import { Download } from "lucide-react";
import { useSearchParams } from "next/navigation";
import { DATASET_FORMATS, type DatasetFormat } from "@/lib/core/dataset/formats";
import { useDownload } from "../data/use-download";
import { Button } from "../ui/button";
import { Menu } from "../ui/menu";

/** Exports the version that is on screen. */
export function ExportMenu({ datasetId }: { datasetId: string }) {
  const download = useDownload();
  const version = Number(useSearchParams().get("version")) || undefined;
  const items = Object.entries(DATASET_FORMATS).map(([format, label]) => ({
    label,
    onSelect: () => download("exportDataset", { datasetId, version, format: format as DatasetFormat }),
  }));

  return (
    <Menu items={items}>
      <Button icon={<Download />}>Export</Button>
    </Menu>
  );
}
