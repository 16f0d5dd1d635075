// Cuts an OTLP request into slices that are each quick to decode and to store.
import { setImmediate as nextTurn } from "node:timers/promises";
import { AppError, invalid, messageOf } from "@/lib/core/errors";
import { MOST } from "@/lib/core/production/limits";
import { groupBy } from "@/lib/core/values/group-by";
import { formatCount } from "@/lib/core/values/text";
import type { Encoding, Field } from "./encoding";
import type { Signal } from "./signals";

/** A resource or a scope. Its records share this object, since it may come after them. */
interface Shared {
  bytes?: Buffer;
}

export interface EncodedRecord {
  bytes: Buffer;
  resource: Shared;
  scope: Shared;
  position: number;
  traceHint: string;
}

const RESOURCE: Field = { name: "resource", number: 1, isRepeated: false };
const SCOPE: Field = { name: "scope", number: 1, isRepeated: false };

const STEPS_PER_TURN = 500;

/** A slice ends with the trace that takes it past this, or within a trace that takes it past eight times this. */
const SLICE = { records: 125, size: 2 ** 19 };

/** Yields once for each field that it meets: the record, if it is one. */
function* walk(body: Buffer, encoding: Encoding, signal: Signal): Generator<EncodedRecord | undefined> {
  const cursor = encoding.cursor(body);
  let position = 0;

  function* inScope(resource: Shared) {
    const scope: Shared = {};
    for (const field of cursor.fields([SCOPE, signal.records])) {
      const bytes = field && cursor.take();
      if (field === SCOPE) scope.bytes = bytes;
      yield bytes && field !== SCOPE
        ? { bytes, resource, scope, position: position++, traceHint: encoding.traceHint(signal.type, bytes) }
        : undefined;
    }
  }

  function* inResource() {
    const resource: Shared = {};
    for (const field of cursor.fields([RESOURCE, signal.scopes])) {
      if (field === RESOURCE) resource.bytes = cursor.take();
      else if (field) yield* inScope(resource);
      yield;
    }
  }

  for (const field of cursor.fields([signal.resources])) {
    if (field) yield* inResource();
    yield;
  }
}

async function recordsOf(body: Buffer, encoding: Encoding, signal: Signal): Promise<EncodedRecord[]> {
  const records: EncodedRecord[] = [];
  let steps = 0;
  let size = 0;
  try {
    for (const record of body.length > 0 ? walk(body, encoding, signal) : []) {
      if (record && records.push(record) > MOST.recordsPerRequest) break;
      size += record?.bytes.length ?? 0;
      if (++steps < STEPS_PER_TURN && size < SLICE.size) continue;
      [steps, size] = [0, 0];
      await nextTurn();
    }
  } catch (error) {
    throw invalid(`The body is not OTLP as ${encoding.contentType}: ${messageOf(error)}.`);
  }
  if (records.length <= MOST.recordsPerRequest) return records;
  throw new AppError(
    "too_large",
    `Send at most ${formatCount(MOST.recordsPerRequest)} ${signal.noun}s in a request.`,
  );
}

/** Refuses a malformed envelope before anything is stored. A trace's records go together, so that it is written once. */
export async function sliceRequest(
  body: Buffer,
  encoding: Encoding,
  signal: Signal,
): Promise<EncodedRecord[][]> {
  const slices: EncodedRecord[][] = [];
  let slice: EncodedRecord[] = [];
  let size: number = 0;

  function endIfOver(times: number) {
    if (slice.length < SLICE.records * times && size < SLICE.size * times) return;
    slices.push(slice);
    [slice, size] = [[], 0];
  }

  for (const trace of groupBy(
    await recordsOf(body, encoding, signal),
    ({ traceHint }) => traceHint,
  ).values()) {
    for (const record of trace) {
      slice.push(record);
      // Each span is stored with its resource.
      size += record.bytes.length + (record.resource.bytes?.length ?? 0) + (record.scope.bytes?.length ?? 0);
      endIfOver(8);
    }
    endIfOver(1);
  }
  return slice.length > 0 ? [...slices, slice] : slices;
}
