import { z } from "zod";
import { calling, command, route } from "@/app/_api/operation";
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
    input: sessionInput,
    status: 201,
    data: sessionRecord,
    ...calling(openBundle),
  }),
  route({
    at: "GET /evaluation/bundles/{bundleId}",
    summary: "Read which chunks are missing",
    input: ofBundle,
    data: sessionRecord,
    ...calling(getBundle),
  }),
  route({
    at: "PUT /evaluation/bundles/{bundleId}/chunks/{index}",
    summary: "Send a chunk, counted from 0, or several in a row. The same bytes may be sent again",
    input: chunkInput,
    maxBodyBytes: 2 ** 20,
    data: z.object({ index: count }),
    ...calling(putBundleChunk),
  }),
  route({
    at: "POST /evaluation/bundles/{bundleId}/preview",
    summary: "See what a commit would do. Agents also need agent.manage, and templates agent.test",
    input: reconcileInput,
    data: previewRecord,
    ...calling(previewBundle),
  }),
  route({
    at: "POST /evaluation/bundles/{bundleId}/commit",
    summary: "Publish every object, or none",
    input: commitInput,
    data: receiptRecord,
    ...calling(commitBundle),
  }),
  route({
    at: "POST /evaluation/bundles/{bundleId}/results",
    summary: "Store a staged part of a suite's results, as `assay upload` sends them",
    input: runPartInput,
    data: uploadedRun,
    ...calling(storeRunPart),
  }),
  command({
    at: "POST /evaluation/bundles/{bundleId}/artifacts",
    summary: "Store staged files of uploaded attempts",
    input: ofBundle,
    ...calling(storeArtifacts),
  }),
  command({
    at: "DELETE /evaluation/bundles/{bundleId}",
    summary: "Abort a bundle",
    input: ofBundle,
    ...calling(abortBundle),
  }),
];
