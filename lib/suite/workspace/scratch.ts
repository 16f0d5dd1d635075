import { chmodSync, mkdtempSync, readdirSync, realpathSync, rmSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { messageOf } from "@/lib/core/errors";
import { note } from "@/lib/platform/terminal";

const endings = new Set<() => void>();

// Clean up the newest first, so that a process has ended before its folder is removed.
process.on("exit", () => [...endings].reverse().forEach((end) => end()));

/** Returns a function that runs `end` once. If nothing calls it, it runs when the process exits. */
export function cleanUpOnExit(end: () => void): () => void {
  const once = () => void (endings.delete(once) && end());
  endings.add(once);
  return once;
}

function makeWritable(folder: string): void {
  chmodSync(folder, 0o700);
  for (const entry of readdirSync(folder, { withFileTypes: true }))
    if (entry.isDirectory()) makeWritable(path.join(folder, entry.name));
}

function remove(folder: string): void {
  const tryOnce = () => rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  try {
    tryOnce();
  } catch {
    makeWritable(folder);
    tryOnce();
  }
}

/** A private temporary folder, and a function that removes it. A failed removal must not lose the work done there. */
export function scratchFolder(): [folder: string, remove: () => void] {
  const folder = realpathSync(mkdtempSync(path.join(os.tmpdir(), "assay-")));
  return [
    folder,
    cleanUpOnExit(() => {
      try {
        remove(folder);
      } catch (error) {
        note(`${folder} could not be removed: ${messageOf(error)}`);
      }
    }),
  ];
}
