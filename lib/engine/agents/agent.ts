import type { JsonObject } from "@/lib/core/json";
import type { PreparedCall } from "../calls/call";
import type { Endpoint } from "../calls/endpoint";

export interface CalledAgent {
  endpoint: Endpoint;
  /** Throws an `AppError` where the input does not fit the agent's templates. */
  prepare(input: JsonObject): PreparedCall;
}

/** A recorded agent has no endpoint: its attempts come with their outputs. */
export type Agent = CalledAgent | { endpoint: null };
