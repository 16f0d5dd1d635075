import { z } from "zod";
import { id } from "@/lib/core/values/schemas";
import { findExperiment } from "../experiments/find-experiment";
import { readTogether } from "../read-together";
import { useCase } from "../use-case";
import { describeExperiment, describeRun } from "./describe-experiment";

/** An experiment's progress and spend, for a page to poll. */
export const getRun = useCase({
  permission: "evaluation.read",
  input: z.strictObject({ experimentId: id }),
  run: ({ experimentId }, { db, teamId }) =>
    readTogether(`run ${teamId} ${experimentId}`, async () =>
      describeRun(db, await findExperiment(db, teamId, experimentId)),
    ),
});

/** `getRun` without the spend, which takes longer to add up. */
export const getExperiment = useCase({
  permission: "evaluation.read",
  input: z.strictObject({ experimentId: id }),
  run: ({ experimentId }, { db, teamId }) =>
    readTogether(`experiment ${teamId} ${experimentId}`, async () =>
      describeExperiment(db, await findExperiment(db, teamId, experimentId)),
    ),
});
