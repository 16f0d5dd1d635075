import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import type { SuiteAgentOf } from "@/lib/core/schemas/suite";
import { shellQuoted } from "@/lib/core/text";
import { writeTree } from "./files";

/** Puts programs in `folder` that note their arguments and do nothing else. Gives a way to read the notes. */
export function installStandIns(
  folder: string,
  standIns: SuiteAgentOf<"command">["standIns"],
): () => string[][] {
  const notes = path.join(folder, ".calls");
  const replies = Array.isArray(standIns)
    ? standIns.map((name) => [name, {}] as const)
    : Object.entries(standIns);

  const scripts = replies.map(
    ([name, { stdout = "", exitCode = 0 }]: readonly [string, { stdout?: string; exitCode?: number }]): [
      string,
      Buffer,
    ] => {
      // One write, with a count before the arguments, so that no argument and no other call can run into it.
      const lines = [
        "#!/bin/sh",
        `printf '%s\\0' "$#" ${shellQuoted(name)} "$@" >>${shellQuoted(notes)}`,
        `printf '%s' ${shellQuoted(stdout)}`,
        `exit ${exitCode}`,
      ];
      return [name, Buffer.from(`${lines.join("\n")}\n`)];
    },
  );
  writeTree(folder, new Map(scripts), { scriptsRun: true });

  return () => {
    const [fields, calls] = [
      existsSync(notes) ? readFileSync(notes, "utf8").split("\0") : [],
      [] as string[][],
    ];
    while (fields.length > 1) calls.push(fields.splice(0, (Number(fields.shift()) || 0) + 1));
    return calls;
  };
}
