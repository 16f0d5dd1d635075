import { yieldToRequests } from "@/lib/platform/foreground";
import type { Context } from "./use-case";

/** How many rows go in one statement, so that none holds the embedded database's one connection for long. */
export const CHUNK = 1000;

export function chunksOf<T>(items: readonly T[], size = CHUNK): T[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, n) =>
    items.slice(n * size, (n + 1) * size),
  );
}

/** `chunksOf` for storing many rows outside a transaction. Between chunks it reports its progress, and lets requests go first. */
export async function* chunksInTurns<T>(
  items: readonly T[],
  { onProgress }: Pick<Context, "onProgress">,
  size = CHUNK,
) {
  for (const [index, chunk] of chunksOf(items, size).entries()) {
    if (index > 0) {
      onProgress?.({ stored: index * size, total: items.length });
      await yieldToRequests();
    }
    yield chunk;
  }
}
