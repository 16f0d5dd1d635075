import { z } from "zod";
import { id } from "@/lib/core/values/schemas";
import { findExperiment } from "../experiments/find-experiment";
import { useCase } from "../use-case";
import { describeExperiment, describeRun } from "./describe-experiment";

/** An experiment's progress and spend, for a page to poll. */
export const getRun = useCase({
  permission: "evaluation.read",
  input: z.strictObject({ experimentId: id }),
  run: async ({ experimentId }, { db, teamId }) =>
    describeRun(db, await findExperiment(db, teamId, experimentId)),
});

/** `getRun` without the spend, which takes longer to add up. */
export const getExperiment = useCase({
  permission: "evaluation.read",
  input: z.strictObject({ experimentId: id }),
  run: async ({ experimentId }, { db, teamId }) =>
    describeExperiment(db, await findExperiment(db, teamId, experimentId)),
});
