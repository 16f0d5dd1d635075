import { z } from "zod";
import { caseInput } from "../case/schema";
import { MAX_ARMS } from "../compare/arm";
import { connectionRef, modelSettings } from "../connection/model";
import { MAX_FILE_BYTES, MAX_ROWS } from "../dataset/import";
import { caseId } from "../dataset/schema";
import { launchPlan } from "../experiment/launch";
import { definitionInput } from "../score/definition";
import { areDistinct, id, integerBetween, line, name, requestKey } from "../values/schemas";
import { count, time } from "../web/api";

export const BUNDLE_FORMAT = "assay.evaluation-bundle/v1";

export const CHUNK_BYTES = 40 * 1024;

/** So many chunks fit a request of 1 MiB, which proxies let through by default. */
export const CHUNKS_AT_ONCE = 16;

const key = line("a key");

const objects = <Shape extends z.ZodRawShape>(shape: Shape) =>
  z
    .array(z.strictObject({ key, ...shape }))
    .max(200)
    .default([]);

/** A configuration is validated only once its aliases are bound. */
const unboundConfig = z.record(z.string(), z.unknown());

/** Ordered so that each kind refers only to earlier ones. */
const contents = {
  definitions: z.array(definitionInput.safeExtend({ key })).max(200).default([]),
  evaluators: objects({ name, definition: key.optional(), config: unboundConfig }),
  agents: objects({ name, config: unboundConfig }),
  datasets: objects({ name, cases: z.array(caseInput).min(1).max(MAX_ROWS) }),
  slices: objects({ name, dataset: key, caseIds: z.array(caseId).min(1) }),
  templates: objects({
    name,
    dataset: key,
    slice: key.optional(),
    agents: z.array(key).min(1).max(MAX_ARMS),
    evaluators: z.array(key).max(20).refine(areDistinct, "Name each evaluator once.").default([]),
    ...launchPlan.pick({ repetitions: true, concurrency: true, toolPolicy: true }).shape,
  }),
};

export type BundleKind = keyof typeof contents;

export const BUNDLE_KINDS = Object.keys(contents) as BundleKind[];

export const bundleFile = z.strictObject({
  format: z.literal(BUNDLE_FORMAT, `This release reads only ${BUNDLE_FORMAT}.`),
  namespace: line("a namespace"),
  ...contents,
});

export type Bundle = z.output<typeof bundleFile>;

export const sessionInput = z.strictObject({
  requestKey: requestKey.unwrap(),
  sha256: z.string().regex(/^[0-9a-f]{64}$/, "Give the file's SHA-256 in lower-case hex."),
  size: integerBetween(1, MAX_FILE_BYTES).describe("In bytes."),
});

export const chunkInput = z.strictObject({
  bundleId: id,
  index: integerBetween(0, 1000),
  data: z
    .string()
    .describe(
      "From this chunk on, 1 to 16 chunks of the file, in canonical base64. Each has 40 KiB, but for the last of the file.",
    ),
});

export const reconcileInput = z.strictObject({
  bundleId: id,
  bindings: z
    .strictObject({
      models: z.record(key, modelSettings.shape.model).default({}),
      connections: z.record(key, connectionRef).default({}),
      snapshots: z.record(key, id).default({}),
    })
    .prefault({})
    .describe("What the file's aliases stand for in this team."),
  resolutions: z
    .record(key, z.literal("update"))
    .default({})
    .describe("The keys of the objects that may be changed."),
});

export type Reconciliation = z.output<typeof reconcileInput>;

export const commitInput = reconcileInput.extend({
  previewHash: z.string().max(100),
  requestKey: requestKey.unwrap(),
});

export const sessionRecord = z.object({
  id,
  sha256: z.string(),
  size: count,
  chunkBytes: count,
  chunksAtOnce: count.describe("How many chunks in a row one request may hold."),
  missingChunks: z.array(count),
  expiresAt: time,
});

const objectRecord = z.object({
  key: z.string(),
  kind: z.enum(BUNDLE_KINDS),
  name: z.string(),
  decision: z.enum(["create", "adopt", "unchanged", "update", "conflict"]),
});

export const previewRecord = z.object({
  previewHash: z.string(),
  canCommit: z.boolean(),
  issues: z.array(z.object({ field: z.string(), message: z.string() })),
  objects: z.array(
    objectRecord.extend({
      id: id.nullable(),
      revision: count.nullable(),
      reason: z
        .enum(["changed", "edited", "exists", "archived"])
        .nullable()
        .describe("Why it differs: only `changed` is the bundle's own doing."),
      notes: z.array(z.string()),
    }),
  ),
});

export type BundlePreview = z.output<typeof previewRecord>;

export const receiptRecord = z.object({
  namespace: z.string(),
  objects: z.array(objectRecord.extend({ id, revision: count, snapshotId: id.optional() })),
});

export type BundleReceipt = z.output<typeof receiptRecord>;

/** The size limit of a staged file of gzipped JSON, once unpacked. */
export const MAX_DOCUMENT_BYTES = 128 * 2 ** 20;
