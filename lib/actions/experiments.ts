"use server";

import { archiveExperiment } from "@/lib/services/experiments/archive-experiment";
import { cancelExperiment } from "@/lib/services/experiments/cancel-experiment";
import { launchExperiments } from "@/lib/services/experiments/launch-experiments";
import { pinBaseline } from "@/lib/services/experiments/pin-baseline";
import { resumeExperiment } from "@/lib/services/experiments/resume-experiment";
import { archiveTemplate, saveTemplate } from "@/lib/services/experiments/templates";
import { archivePass, gradeExperiment } from "@/lib/services/grading/grade-experiment";
import { updateGrading } from "@/lib/services/grading/update-grading";
import { action } from "./action";

export const archiveExperimentAction = action(archiveExperiment);
export const cancelExperimentAction = action(cancelExperiment);
export const launchExperimentsAction = action(launchExperiments);
export const resumeExperimentAction = action(resumeExperiment);
export const archivePassAction = action(archivePass);
export const gradeExperimentAction = action(gradeExperiment);
export const updateGradingAction = action(updateGrading);
export const archiveTemplateAction = action(archiveTemplate);
export const pinBaselineAction = action(pinBaseline);
export const saveTemplateAction = action(saveTemplate);
