import { traitsOf } from "@/lib/core/agent/schema";
import { comparisonQuery } from "@/lib/core/compare/schema";
import { diffSettings } from "@/lib/core/values/settings-diff";
import { configOf } from "../agents/snapshots";
import { diffPinned } from "../endpoints/diff-pinned";
import type { PlannedExperiment } from "../experiments/find-experiment";
import { found, useCase } from "../use-case";
import { findArms } from "./load-comparison";

/** What differs between the baseline's snapshot and each candidate's, and between how they were run. */
export const compareSetups = useCase({
  permission: "evaluation.read",
  input: comparisonQuery,
  async run(query, context) {
    const { db } = context;
    const [baseline, ...candidates] = (await findArms(context, query)).map(({ experiment }) => experiment);
    const before = found(baseline, "experiment");

    const settingsOf = ({
      datasetVersion,
      sliceVersion: slice,
      repetitions,
      toolPolicy,
      snapshot,
    }: PlannedExperiment) => ({
      datasetVersion,
      repetitions,
      ...(slice && { slice: `${slice.slice.name}, version ${slice.version}` }),
      ...(traitsOf(configOf(snapshot)).hasTools && { toolPolicy }),
    });
    return Promise.all(
      candidates.map(async (after) => [
        ...(await diffPinned(db, before.snapshot, after.snapshot)),
        ...diffSettings(settingsOf(before), settingsOf(after)),
      ]),
    );
  },
});
