import { rmSync } from "node:fs";
import path from "node:path";
import { asText } from "@/lib/core/values/json";
import type { Invoked } from "@/lib/engine/restorable-secrets";
import { hashOf } from "@/lib/files/content-hash";
import { writeTree, type Tree } from "../workspace/files";

/** A folder name that is safe on any system, and unique to this text even where case is ignored. */
function folderName(text: string): string {
  return /^[a-z\d][a-z\d_-]{0,79}$/.test(text)
    ? text
    : `${text.replace(/[^a-z\d_-]+/gi, "_").slice(0, 60)}~${hashOf(text).slice(0, 10)}`;
}

export function artifactFolder(
  folder: string,
  { agent, caseId, repetition }: { agent: string; caseId: string; repetition: number },
): string {
  return path.join(folder, "artifacts", folderName(agent), folderName(caseId), String(repetition));
}

/** The files that only repeat what the console shows anyway. */
export const SHOWN_ELSEWHERE = ["output.txt", "trace.json"];

export function writeArtifacts(folder: string, { answer, trace }: Invoked, artifacts: Tree): void {
  rmSync(folder, { recursive: true, force: true });
  const output = "failure" in answer ? answer.failure.message : asText(answer.output, 2);
  writeTree(
    folder,
    new Map([
      ...artifacts,
      ["output.txt", Buffer.from(output)],
      ["trace.json", Buffer.from(JSON.stringify(trace, null, 2))],
    ]),
  );
}
