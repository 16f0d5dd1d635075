import { shared } from "@/lib/engine/shared";

interface Line {
  /** Ends when the last read in the line has. */
  end: Promise<unknown>;
  /** The read that has not begun, with the work of the last to ask. */
  next?: { read: () => Promise<unknown>; result: Promise<unknown> };
}

const lines = shared("reads", () => new Map<string, Line>());

/**
 * For a costly read that a crowd may poll. One read of a key runs at a time, and all who ask meanwhile share the next,
 * so nobody gets an answer that is older than their question. It must not be called in a transaction.
 */
export function readTogether<Result>(key: string, read: () => Promise<Result>): Promise<Result> {
  const line = lines.get(key) ?? { end: Promise.resolve() };
  lines.set(key, line);
  if (line.next) return Object.assign(line.next, { read }).result as Promise<Result>;

  const result = line.end.then(() => {
    line.next = undefined;
    return next.read();
  });
  const next: NonNullable<Line["next"]> = { read, result };
  line.next = next;
  line.end = result.catch(() => {}).then(() => line.next || lines.delete(key));
  return result as Promise<Result>;
}
