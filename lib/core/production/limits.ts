import { formatBytes } from "../values/format";

/** The most that Assay takes of production traffic. Sizes are in bytes as sent, or in characters of stored JSON. */
export const MOST = {
  /** After unpacking. */
  requestSize: 64 * 2 ** 20,
  recordsPerRequest: 200_000,
  /** A span or a log record. */
  recordSize: 8 * 2 ** 20,
  traceSize: 32 * 2 ** 20,
  recordsPerTrace: 10_000,
};

export const RECORD_TOO_LARGE = `It is larger than ${formatBytes(MOST.recordSize)}.`;
