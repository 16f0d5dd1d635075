import { z } from "zod";
import { command, route } from "@/app/_api/operation";
import {
  chunkInput,
  commitInput,
  previewRecord,
  receiptRecord,
  reconcileInput,
  sessionInput,
  sessionRecord,
} from "@/lib/core/suite/bundle";
import { runPartInput, uploadedRun } from "@/lib/core/suite/upload";
import { id } from "@/lib/core/values/schemas";
import { count } from "@/lib/core/web/api";
import { commitBundle } from "@/lib/services/bundles/commit-bundle";
import { previewBundle } from "@/lib/services/bundles/plan-bundle";
import { abortBundle, getBundle, openBundle, putBundleChunk } from "@/lib/services/bundles/sessions";
import { storeArtifacts } from "@/lib/services/suite-uploads/artifacts";
import { storeRunPart } from "@/lib/services/suite-uploads/store-run-part";

const ofBundle = z.strictObject({ bundleId: id });

export const bundleRoutes = [
  route({
    at: "POST /evaluation/bundles",
    summary: "Begin to stage a bundle. It is yours alone, for 24 hours",
    uses: [openBundle],
    input: sessionInput,
    status: 201,
    data: sessionRecord,
    run: (input, caller) => openBundle(caller, input),
  }),
  route({
    at: "GET /evaluation/bundles/{bundleId}",
    summary: "Read which chunks are missing",
    uses: [getBundle],
    input: ofBundle,
    data: sessionRecord,
    run: (input, caller) => getBundle(caller, input),
  }),
  route({
    at: "PUT /evaluation/bundles/{bundleId}/chunks/{index}",
    summary: "Send a chunk, counted from 0. The same bytes may be sent again",
    uses: [putBundleChunk],
    input: chunkInput,
    data: z.object({ index: count }),
    run: (input, caller) => putBundleChunk(caller, input),
  }),
  route({
    at: "POST /evaluation/bundles/{bundleId}/preview",
    summary: "See what a commit would do. Agents also need agent.manage, and templates agent.test",
    uses: [previewBundle],
    input: reconcileInput,
    data: previewRecord,
    run: (input, caller) => previewBundle(caller, input),
  }),
  route({
    at: "POST /evaluation/bundles/{bundleId}/commit",
    summary: "Publish every object, or none",
    uses: [commitBundle],
    input: commitInput,
    data: receiptRecord,
    run: (input, caller) => commitBundle(caller, input),
  }),
  route({
    at: "POST /evaluation/bundles/{bundleId}/results",
    summary: "Store a staged part of a suite's results, as `assay upload` sends them",
    uses: [storeRunPart],
    input: runPartInput,
    data: uploadedRun,
    run: (input, caller) => storeRunPart(caller, input),
  }),
  command({
    at: "POST /evaluation/bundles/{bundleId}/artifacts",
    summary: "Store staged files of uploaded attempts",
    uses: [storeArtifacts],
    input: ofBundle,
    run: (input, caller) => storeArtifacts(caller, input),
  }),
  command({
    at: "DELETE /evaluation/bundles/{bundleId}",
    summary: "Abort a bundle",
    uses: [abortBundle],
    input: ofBundle,
    run: (input, caller) => abortBundle(caller, input),
  }),
];
