import type { Trace } from "./schema";
import { upgradeTrace } from "./upgrade";

/** Reads a stored trace of any release. */
export const parseTrace = (json: string, options?: { withBodies: boolean }): Trace =>
  upgradeTrace(JSON.parse(json), options);
