"use server";

import { archiveDataset } from "@/lib/services/datasets/archive-dataset";
import { createDataset } from "@/lib/services/datasets/create-dataset";
import { renameDataset } from "@/lib/services/datasets/rename-dataset";
import { restoreVersion } from "@/lib/services/datasets/restore-version";
import { archiveSlice } from "@/lib/services/datasets/slices/archive-slice";
import { action } from "./action";

export const archiveDatasetAction = action(archiveDataset);
export const archiveSliceAction = action(archiveSlice);
export const createDatasetAction = action(createDataset);
export const renameDatasetAction = action(renameDataset);
export const restoreVersionAction = action(restoreVersion);
