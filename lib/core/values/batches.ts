/** About how many characters a value has as JSON, found without writing it. */
export function sizeOf(value: unknown): number {
  let size = 0;
  // A list rather than recursion, since a reply can be nested deeper than the stack.
  const left = [value];
  while (left.length > 0) {
    const item = left.pop();
    size += typeof item === "string" ? item.length + 2 : 8;
    if (Array.isArray(item)) for (const part of item) left.push(part);
    else if (typeof item === "object")
      for (const key in item) {
        size += key.length + 2;
        left.push((item as Record<string, unknown>)[key]);
      }
  }
  return size;
}

/** How many characters go to the database or the disk at once. */
export const BATCH_SIZE = 4 * 2 ** 20;

/** Removes and returns the first items that fit in one batch. An item that is larger by itself goes alone. */
export function takeBatch<T>(items: T[]): T[] {
  let size = 0;
  const end = items.findIndex((item) => (size += sizeOf(item)) > BATCH_SIZE);
  return items.splice(0, end === -1 ? items.length : Math.max(1, end));
}
