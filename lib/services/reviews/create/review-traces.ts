import type { z } from "zod";
import type { UploadedFile } from "@/lib/core/dataset/import";
import { invalid } from "@/lib/core/errors";
import { describeFilter } from "@/lib/core/production/describe-filter";
import type { TraceSelection } from "@/lib/core/production/filter";
import type { LogMapping } from "@/lib/core/production/log-columns";
import { isByOutcome } from "@/lib/core/production/sending";
import type { reviewSettings } from "@/lib/core/review/schema";
import type { Definition } from "@/lib/core/score/scores";
import { storable } from "@/lib/core/values/text";
import type { Review } from "@/lib/platform/database/client";
import { storeChatLogs } from "../../ingest/import-traces";
import type { StoreReply } from "../../request-key";
import { checkFilter } from "../../traces/check-filter";
import { pickTraces } from "../../traces/pick-traces";
import { requirePermission, type Context } from "../../use-case";
import { storeReview } from "./store-review";

interface TraceSample {
  traces: { traceId: string; row?: number }[];
  /** `all` and `random` stand for the traffic that `note` names. `filter` stands for nothing but itself. */
  sampling: Review["sampling"];
  note: string | null;
  isOfFile?: boolean;
  sampledPassId?: string;
}

/** Draws the selected traces, and says what they are a sample of. */
export async function sampleTraces(
  { db, teamId, userId }: Context,
  selection: TraceSelection,
): Promise<TraceSample> {
  const traces = (await pickTraces(db, teamId, selection, userId)).map((traceId) => ({ traceId }));
  if ("traceIds" in selection) return { traces, sampling: "filter", note: null };

  const { filter, sampleSize } = selection;
  const note = describeFilter(filter, await checkFilter(db, teamId, filter));
  const sampling = isByOutcome(selection) ? "filter" : traces.length === sampleSize ? "random" : "all";
  return { traces, sampling, note };
}

/** Imports a file of chat logs, and gives all its traces in the order of its rows. */
export async function importedTraces(
  context: Context,
  file: UploadedFile | undefined,
  mapping?: LogMapping,
): Promise<TraceSample> {
  requirePermission(context, "evaluation.manage");
  if (!file) throw invalid("Choose a file of questions and answers.");
  const { traces } = await storeChatLogs(context, file, mapping);
  return { traces, sampling: "all", note: file.name, isOfFile: true };
}

type Settings = z.output<typeof reviewSettings> & { blind?: boolean; showExpected?: boolean };

export function reviewTraces(
  { db, teamId }: Context,
  { name, guidelines, reviewerIds, labelsPerScenario, blind, showExpected, showTrace = true }: Settings,
  { traces, sampling, note, isOfFile, sampledPassId }: TraceSample,
  { definitions, storeReply }: { definitions: Definition[]; storeReply?: StoreReply<{ id: string }> },
) {
  if (traces.length === 0) throw invalid("That picks no trace, so there would be nothing to review.");

  const review = {
    teamId,
    name,
    guidelines,
    reviewerIds,
    labelsPerScenario,
    blind,
    showExpected,
    showTrace,
    sampling,
    isOfFile,
    sampledPassId,
    definitions,
    samplingNote: note && storable(note),
    // A trace with no answer is shown too, since that is what its user got.
    targets: traces.map((trace) => ({ attemptId: null, ...trace, hasOutput: true })),
  };
  return storeReview(db, review, storeReply);
}
