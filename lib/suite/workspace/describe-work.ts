import { createTwoFilesPatch } from "diff";
import type { TraceStep } from "@/lib/core/experiment/attempts";
import { clip, plural } from "@/lib/core/values/text";
import { contentOf, type Tree } from "./files";
import type { Validation } from "./validate";

/** A changed file of up to this size goes in the trace, where checks and judges read it. */
const LARGEST_TRACED = 2 ** 20;

function diffOf(name: string, before: Buffer | undefined, after: Buffer | undefined): string {
  const [old, now] = [before, after].map((bytes) =>
    bytes && bytes.length > LARGEST_TRACED ? {} : contentOf(bytes ?? Buffer.alloc(0)),
  );
  const patch =
    typeof old === "string" &&
    typeof now === "string" &&
    createTwoFilesPatch(
      before ? `a/${name}` : "/dev/null",
      after ? `b/${name}` : "/dev/null",
      old,
      now,
      undefined,
      undefined,
      { timeout: 1000 },
    );
  return patch ? patch.replace(/^=+\n/, "") : `${name} has changed.\n`;
}

/** What an attempt did to its workspace: steps for its trace, and files to keep. */
export function describeWork(
  before: Tree,
  after: Tree,
  validation: Validation | undefined,
): { steps: TraceStep[]; artifacts: Tree } {
  const changed = [...new Set([...before.keys(), ...after.keys()])]
    .filter((name) => !after.get(name)?.equals(before.get(name) ?? Buffer.of(0)) || !before.has(name))
    .sort();
  const diff = changed.map((name) => diffOf(name, before.get(name), after.get(name))).join("");
  const artifacts: Tree = new Map(changed.length > 0 ? [["changes.diff", Buffer.from(diff)]] : []);

  const steps = changed.map((title): TraceStep => {
    const bytes = after.get(title);
    if (!bytes) return { kind: "removed_file", title };
    artifacts.set(`files/${title}`, bytes);
    const content = bytes.length > LARGEST_TRACED ? undefined : contentOf(bytes);
    return typeof content === "string"
      ? { kind: "file", title, detail: content }
      : { kind: "binary_file", title, detail: content?.base64 };
  });
  steps.unshift({
    kind: "workspace",
    title: changed.length === 0 ? "No file changed" : `${plural(changed.length, "file")} changed`,
    detail: clip(diff, 100_000),
  });

  if (validation) {
    steps.push({ kind: "validation", title: validation.outcome, detail: clip(validation.report, 20_000) });
    artifacts.set("validation.json", Buffer.from(JSON.stringify(validation, null, 2)));
  }
  return { steps, artifacts };
}
