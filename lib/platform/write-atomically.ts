import { renameSync, writeFileSync } from "node:fs";

export function writeFileAtomically(file: string, text: string): void {
  writeFileSync(`${file}.new`, text, { flush: true });
  renameSync(`${file}.new`, file);
}
