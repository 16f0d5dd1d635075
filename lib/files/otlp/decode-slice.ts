import { AppError, invalid } from "@/lib/core/errors";
import { MOST, RECORD_TOO_LARGE } from "@/lib/core/production/limits";
import { identifyLogs, type ReceivedLog, type ReceivedSpan } from "@/lib/core/production/received";
import type { Encoding } from "./encoding";
import { encodingOf } from "./encodings";
import type { PackedSlice } from "./pack-slice";
import { plainLog, plainResource, plainScope, plainSpan } from "./plain";

export interface DecodedSlice {
  spans: ReceivedSpan[];
  logs: ReceivedLog[];
  /** A reason for each record that can never be taken. */
  refusals: string[];
}

export function decodeSlice({ contentType, type, bytes, ends, records }: PackedSlice): DecodedSlice {
  const encoding = encodingOf(contentType) as Encoding;
  const all = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);

  function decode(name: Parameters<Encoding["decode"]>[0], piece: number): unknown {
    const own = all.subarray(ends[piece - 1] ?? 0, ends[piece]);
    if (own.length > MOST.recordSize) throw invalid(RECORD_TOO_LARGE);
    return encoding.decode(name, own);
  }

  function decodeOnce<Plain>(name: "Resource" | "Scope", plain: (message: unknown) => Plain) {
    const known = new Map<number | undefined, Plain>();
    return (piece: number | undefined): Plain => {
      const value = known.get(piece) ?? plain(piece === undefined ? undefined : decode(name, piece));
      known.set(piece, value);
      return value;
    };
  }

  const resourceOf = decodeOnce("Resource", plainResource);
  const scopeOf = decodeOnce("Scope", plainScope);
  const spans: ReceivedSpan[] = [];
  const logs: Omit<ReceivedLog, "id">[] = [];
  const refusals: string[] = [];
  for (const { piece, resource, scope, position } of records) {
    try {
      if (type === "Span") spans.push(plainSpan(decode(type, piece), resourceOf(resource), scopeOf(scope)));
      else logs.push({ ...plainLog(decode(type, piece)), position });
    } catch (error) {
      refusals.push(error instanceof AppError ? error.message : "It could not be decoded.");
    }
  }
  return { spans, logs: identifyLogs(logs), refusals };
}
