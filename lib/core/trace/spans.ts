// Spans as agents write them and evaluators read them. `packTrace` turns them into what is stored.
import type { Part, StoredSpan } from "./schema";

export interface TraceMessage {
  role: StoredSpan["output"][number]["role"];
  parts: Part[];
}

export interface Span extends Omit<StoredSpan, "follows" | "input" | "output" | "request" | "response"> {
  input: TraceMessage[];
  output: TraceMessage[];
  request?: { method: string; url: string; body?: string };
  response?: { status?: number; body?: string };
}
