import type { z } from "zod";
import type { Case } from "@/lib/core/case/cases";
import { fieldsIn } from "@/lib/core/dataset/columns";
import { AppError, conflict, invalid } from "@/lib/core/errors";
import { caseIdOfTrace } from "@/lib/core/production/case-link";
import {
  earlierTurns,
  hasInput,
  inCaseForm,
  tracesToCases,
  usualCaseForm,
} from "@/lib/core/production/sending";
import { parseTypedJson, type JsonObject } from "@/lib/core/values/json";
import { id, name } from "@/lib/core/values/schemas";
import { formatCount, plural } from "@/lib/core/values/text";
import type { Dataset, Db } from "@/lib/platform/database/client";
import { readOutputs } from "../attempts/read-outputs";
import { chunksOf } from "../chunks";
import { emptyDataset } from "../datasets/create-dataset";
import { findVersion } from "../datasets/find-dataset";
import { planMerge } from "../datasets/merge-cases";
import { findRevisions } from "../datasets/revisions";
import { onLatestVersion, stageVersion } from "../datasets/write-version";
import { idempotent, type StoreReply } from "../request-key";
import { pickTraces } from "../traces/pick-traces";
import { useCase, type Context } from "../use-case";

const MOST_TRACES = 10_000;

const TRACES_AT_ONCE = 100;

/** The cases are held in memory until they are published together. */
const MOST_CHARACTERS = 64 * 2 ** 20;

const input = tracesToCases
  .extend({ datasetId: id.optional(), name: name.optional() })
  .refine(({ datasetId, name }) => !datasetId !== !name, "Choose a dataset, or name a new one.");

type Request = Omit<z.output<typeof input>, "requestKey">;

interface Sent {
  datasetId: string;
  version: number;
  added: number;
  /** The dataset had a case for these traces already. It stays as it is, with any edits. */
  present: number;
  withoutInput: number;
  /** How many of the added traces had earlier turns, whether or not those were kept. */
  conversations: number;
}

/** Adds a case for each selected trace to the dataset with `datasetId`, or else to a new one called `name`. */
export const sendTracesToDataset = useCase({
  permission: ["evaluation.manage", "evaluation.read"],
  input,
  run: idempotent("traces to dataset", (request, context, storeReply) =>
    onLatestVersion(() => send(request, context, storeReply), 3),
  ),
});

async function send(request: Request, context: Context, storeReply: StoreReply<Sent>): Promise<Sent> {
  const { db, teamId, userId } = context;
  const existing = request.datasetId ? await findVersion(db, teamId, request.datasetId) : null;
  if (existing?.dataset.archivedAt) throw conflict("That dataset is archived. Restore it first.");

  const traceIds = await pickTraces(db, teamId, request.traces, userId);
  if (traceIds.length === 0) throw invalid("That picks no trace.");
  if (traceIds.length > MOST_TRACES)
    throw invalid(`Send at most ${formatCount(MOST_TRACES)} traces at once. Take a random sample.`);

  const { read, present } = await readCases(db, traceIds, existing?.dataset, request.withAnswer);
  const usable = read.filter(({ item }) => hasInput(item.input));
  if (usable.length + present === 0)
    throw invalid("None of these traces recorded its input, so there is nothing to make a case of.");

  const fields = fieldsIn(existing?.columns ?? [], "input");
  const usual = usualCaseForm(fields);
  const { inputField = usual.inputField, withTurns = usual.withTurns } = request;
  const conversations = usable.filter(({ item }) => earlierTurns(item.input).length > 0).length;
  const asConversation = withTurns && (fields.length > 0 ? fields.includes("turns") : conversations > 0);
  const cases = usable.map(({ item }) => ({
    ...item,
    input: inCaseForm(item.input, { inputField, withTurns }, asConversation),
  }));

  const dataset = existing?.dataset ?? (await emptyDataset(context, request.name ?? ""));
  const counts = { added: cases.length, present, withoutInput: read.length - usable.length, conversations };
  const reply = { datasetId: dataset.id, version: dataset.version, ...counts };
  if (cases.length === 0) return storeReply(db, reply);

  const message = `Added ${plural(cases.length, "trace")}`;
  const staged = await stageVersion(context, dataset, { ...(await planMerge(db, dataset, cases)), message });
  try {
    return await db.$transaction(async (tx) => {
      await holdUnerased(
        tx,
        usable.map(({ traceId }) => traceId),
      );
      await staged.publish(tx);
      return storeReply(tx, { ...reply, version: dataset.version + 1 });
    });
  } catch (error) {
    await db.$transaction(staged.discard);
    throw error;
  }
}

/** A case for each trace that has none in the dataset, with the trace's own input. */
async function readCases(db: Db, traceIds: string[], dataset: Dataset | undefined, withAnswer: boolean) {
  const read: { traceId: string; item: Case }[] = [];
  let present = 0;
  let characters = 0;

  for (const ids of chunksOf(traceIds, TRACES_AT_ONCE)) {
    const rows = await db.productionTrace.findMany({
      where: { id: { in: ids } },
      select: { id: true, otelId: true, service: true, version: true, environment: true },
      orderBy: [{ startedAt: "desc" }, { id: "desc" }],
    });
    const all = rows.map(({ id: traceId, otelId, ...about }) => ({
      attemptId: null,
      traceId,
      caseId: caseIdOfTrace(otelId),
      metadata: Object.fromEntries(Object.entries(about).filter(([, value]) => value !== null)),
    }));
    const caseIds = all.map(({ caseId }) => caseId);
    const stored = dataset && (await findRevisions(db, dataset.id, dataset.version, caseIds));
    const targets = all.filter(({ caseId }) => !stored?.has(caseId));
    present += all.length - targets.length;

    for (const { target, stored } of await readOutputs(db, targets, ["input", "expected", "output"])) {
      const { traceId, caseId: id, metadata } = target;
      const answer = withAnswer && stored.output !== '""' ? stored.output : stored.expected;
      characters += stored.input.length + (answer?.length ?? 0);
      if (characters > MOST_CHARACTERS) throw invalid("These traces hold too much text. Send fewer at once.");

      const input = parseTypedJson(stored.input) as JsonObject;
      const expected = answer === null ? {} : { expected: parseTypedJson(answer) };
      read.push({ traceId, item: { id, input, ...expected, metadata, spec: {} } });
    }
  }
  return { read, present };
}

/** An erasure that began after the traces were read would not find their cases, which nobody sees yet. */
async function holdUnerased(tx: Db, traceIds: string[]): Promise<void> {
  const [{ count }] = await tx.$queryRaw<[{ count: number }]>`
    SELECT count(*)::int AS count FROM (
      SELECT 1 FROM "ProductionTrace" WHERE id = ANY(${traceIds}::uuid[]) AND "erasedAt" IS NULL ORDER BY id FOR SHARE) held`;
  if (count < traceIds.length)
    throw new AppError("revision_conflict", "Some of these traces were erased meanwhile. Try again.");
}
