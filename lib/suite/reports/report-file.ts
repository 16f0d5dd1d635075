import { closeSync, mkdirSync, openSync, writeFileSync } from "node:fs";
import path from "node:path";
import { invalid } from "@/lib/core/errors";

/** Checks that the report can be written, without changing an existing file. */
export function checkReportFile(option: string, file: string | undefined): void {
  if (!file) return;
  // If the user mistook the option for a switch, it has swallowed the suite's file name.
  if (/\.(ya?ml|jsonl?|[ct]sv|xlsx|[cm]?[jt]s)$/i.test(file))
    throw invalid(`${option} takes the file to write a report to, and ${file} does not look like one.`);
  try {
    mkdirSync(path.dirname(file), { recursive: true });
    closeSync(openSync(file, "a"));
  } catch (error) {
    throw invalid(`${file} cannot be written (${(error as NodeJS.ErrnoException).code}).`);
  }
}

export function writeReport(option: string, file: string | undefined, text: string): void {
  checkReportFile(option, file);
  if (file) writeFileSync(file, text);
}
