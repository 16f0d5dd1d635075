"use server";

import { archiveExperiment, archiveTemplate } from "@/lib/services/archive/archive";
import { pinBaseline } from "@/lib/services/experiments/pin-baseline";
import { archivePass, gradeExperiment } from "@/lib/services/grading/grade-experiment";
import { updateGrading } from "@/lib/services/grading/update-grading";
import { launchExperiments } from "@/lib/services/launching/launch-experiments";
import { saveTemplate } from "@/lib/services/launching/templates";
import { cancelExperiment } from "@/lib/services/running/cancel-experiment";
import { resumeExperiment } from "@/lib/services/running/resume-experiment";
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
