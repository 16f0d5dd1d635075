import { renameSync, writeFileSync } from "node:fs";

/** The file is there whole, or as it was. */
export function writeFileAtomically(file: string, text: string): void {
  writeFileSync(`${file}.new`, text, { flush: true });
  renameSync(`${file}.new`, file);
}
