"use server";

import { archiveEvaluator } from "@/lib/services/evaluators/archive-evaluator";
import { saveEvaluator } from "@/lib/services/evaluators/save-evaluator";
import { action } from "./action";

export const archiveEvaluatorAction = action(archiveEvaluator);
export const saveEvaluatorAction = action(saveEvaluator);
