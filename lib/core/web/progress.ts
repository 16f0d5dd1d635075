// A request that stores a large file can answer with a line of JSON for each step, and then one with its result.

export const PROGRESS_TYPE = "application/x-ndjson";

/** In rows. */
export interface Progress {
  stored: number;
  total: number;
}
