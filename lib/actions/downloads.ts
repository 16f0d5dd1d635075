import { exportComparison } from "@/lib/services/compare/export-comparison";
import { exportDataset } from "@/lib/services/datasets/export-dataset";
import { exportResults } from "@/lib/services/results/export-results";
import { exportLabels } from "@/lib/services/reviews/labels/export-labels";

/** The use cases that write a file, which the browser saves from `/api/download/{name}`. They change nothing. */
export const DOWNLOADS = { exportComparison, exportDataset, exportLabels, exportResults };

export type DownloadName = keyof typeof DOWNLOADS;

export type DownloadInput<Name extends DownloadName> = Parameters<(typeof DOWNLOADS)[Name]>[1];
