"use server";

import { archiveDataset } from "@/lib/services/datasets/archive-dataset";
import { action } from "./action";

export const archiveDatasetAction = action(archiveDataset);
