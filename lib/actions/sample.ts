"use server";

import { runSample } from "@/lib/services/sample/run-sample";
import { action } from "./action";

export const runSampleAction = action(runSample);
