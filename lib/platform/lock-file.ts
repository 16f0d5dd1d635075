import { closeSync, openSync } from "node:fs";
import { tryLock } from "fs-native-extensions";

/**
 * Returns a function that releases the lock, or undefined if another process holds it. The operating system keeps the
 * lock, so it outlasts a suspended process and ends with a killed one.
 */
export function lockFile(file: string): (() => void) | undefined {
  const descriptor = openSync(file, "a+", 0o600);
  if (tryLock(descriptor)) return () => closeSync(descriptor);
  closeSync(descriptor);
  return undefined;
}
