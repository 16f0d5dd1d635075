"use client";

import { Download } from "lucide-react";
import { DATASET_FORMATS, type DatasetFormat } from "@/lib/core/dataset/formats";
import { useDownload } from "../data/use-download";
import { Button } from "../ui/button";
import { Menu } from "../ui/menu";
import { useFilter } from "./editor/use-filter";

/** Exports the version and the slice that are on screen. */
export function ExportMenu({ datasetId }: { datasetId: string }) {
  const download = useDownload();
  const [{ version, slice }] = useFilter();
  const source = { datasetId, version: version ?? undefined, sliceId: slice ?? undefined };
  const items = Object.entries(DATASET_FORMATS).map(([format, label]) => ({
    label,
    onSelect: () => download("exportDataset", { ...source, format: format as DatasetFormat }),
  }));

  return (
    <Menu items={items}>
      <Button icon={<Download />}>{slice ? "Export slice" : "Export"}</Button>
    </Menu>
  );
}
