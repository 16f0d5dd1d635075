import { z } from "zod";
import { id } from "@/lib/core/values/schemas";
import { cached } from "../cached-counts";
import { findExperimentToShow } from "../labels/hidden-labels";
import { readTogether } from "../read-together";
import { useCase } from "../use-case";
import { loadSummaries } from "./load-arm";

/** Each series' figure, interval and coverage. */
export const summarizeExperiment = useCase({
  permission: "evaluation.read",
  input: z.strictObject({ experimentId: id }),
  async run({ experimentId }, context) {
    const { db } = context;
    const experiment = await findExperimentToShow(context, experimentId);
    const reader = experiment.hiddenLabels?.size ? context.userId : "anyone";
    const load = () =>
      readTogether(`summaries ${experimentId} ${reader}`, () => loadSummaries(db, experiment));
    // The cache is shared by all readers, but a blind review shows each of them different labels.
    const isBlind = experiment.series.some(({ review }) => review?.blind && !review.closedAt);
    const summaries = await (experiment.finishedAt || isBlind
      ? load()
      : cached("summaries", experiment, load, 4));
    return summaries.map((summary) => ({
      ...summary,
      hasHiddenLabels: !!summary.review && !!experiment.hiddenLabels?.has(summary.review.id),
    }));
  },
});
