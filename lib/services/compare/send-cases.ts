import type { z } from "zod";
import { caseSelection } from "@/lib/core/compare/schema";
import { invalid, parseInput } from "@/lib/core/errors";
import { reviewInput } from "@/lib/core/review/schema";
import { requestKey } from "@/lib/core/values/schemas";
import { quote } from "@/lib/core/values/text";
import { findRevisions } from "../datasets/revisions";
import { storeSlice } from "../datasets/slices/save-slice";
import { idempotent } from "../request-key";
import { makeReview } from "../reviews/create/create-review";
import { usualReviewers } from "../reviews/raters";
import { useCase, type Context } from "../use-case";
import { selectCases } from "./compared-cases";
import { loadStopped } from "./load-comparison";

const input = caseSelection.extend({ requestKey });

type Selection = z.output<typeof caseSelection>;

async function selected(context: Context, selection: Selection) {
  const loaded = await loadStopped(context, selection);
  const { cases } = await selectCases(context.db, loaded, selection);
  return { loaded, caseIds: cases.map(({ caseId }) => caseId) };
}

/** Whether the selection depends on results. A search does, since it looks in the outputs too. */
function isByOutcome({ caseIds, change, search }: Selection): boolean {
  return !!(caseIds || change || search.trim());
}

/** Saves the selected cases as a slice, leaving out any that the dataset no longer has. */
export const sliceComparedCases = useCase({
  permission: ["evaluation.manage", "evaluation.read"],
  input,
  run: idempotent("compared slice", async (selection, context, storeReply) => {
    const { loaded, caseIds } = await selected(context, selection);
    const { id: datasetId, version } = loaded.focus.experiment.dataset;
    const { name } = selection;
    if (await context.db.slice.findFirst({ where: { datasetId, name } }))
      throw invalid(`The dataset has a slice called ${quote(name)} already. Choose another name.`, "name");

    const present = await findRevisions(context.db, datasetId, version, caseIds);
    const slice = await storeSlice(
      { datasetId, name, cases: { by: "hand", change: "set", caseIds: [...present.keys()] } },
      context,
      isByOutcome(selection),
    );
    // The slice's name is taken by now, so it cannot be made twice even if this line is never reached.
    return storeReply(context.db, slice);
  }),
});

/** Creates a side-by-side review of the two outputs of each selected case. */
export const reviewComparedCases = useCase({
  permission: ["review.manage", "evaluation.read"],
  input,
  run: idempotent("compared review", async (selection, context, storeReply) => {
    const { loaded, caseIds } = await selected(context, selection);
    const { baseline, focus } = loaded;
    const isAll = !isByOutcome(selection) && selection.group === undefined;
    const source = {
      kind: "pair",
      experimentId: baseline.experiment.id,
      otherExperimentId: focus.experiment.id,
      sample: isAll ? { by: "all" } : { by: "cases", caseIds },
    };
    return makeReview(
      parseInput(reviewInput, { name: selection.name, reviewerIds: await usualReviewers(context), source }),
      context,
      { storeReply },
    );
  }),
});
