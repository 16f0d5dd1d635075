"use server";

import { archiveDataset, archiveSlice } from "@/lib/services/archive/archive";
import { createDataset } from "@/lib/services/datasets/create-dataset";
import { renameDataset } from "@/lib/services/datasets/rename-dataset";
import { restoreVersion } from "@/lib/services/datasets/restore-version";
import { action } from "./action";

export const archiveDatasetAction = action(archiveDataset);
export const archiveSliceAction = action(archiveSlice);
export const createDatasetAction = action(createDataset);
export const renameDatasetAction = action(renameDataset);
export const restoreVersionAction = action(restoreVersion);
