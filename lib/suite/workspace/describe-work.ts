import { createTwoFilesPatch } from "diff";
import type { Part } from "@/lib/core/trace/schema";
import { newSpan, said, type Tracer } from "@/lib/core/trace/spans";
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

const STATUSES = { passed: undefined, failed: "failed", "not run": "skipped" } as const;

/** Traces what an attempt did to its workspace, and gives the files to keep. */
export function describeWork(
  tracer: Tracer,
  before: Tree,
  after: Tree,
  validation: Validation | undefined,
): Tree {
  const changed = [...new Set([...before.keys(), ...after.keys()])]
    .filter((name) => !after.get(name)?.equals(before.get(name) ?? Buffer.of(0)) || !before.has(name))
    .sort();
  const diff = changed.map((name) => diffOf(name, before.get(name), after.get(name))).join("");
  const artifacts: Tree = new Map(changed.length > 0 ? [["changes.diff", Buffer.from(diff)]] : []);

  const files = changed.map((name): Part => {
    const bytes = after.get(name);
    if (!bytes) return { type: "removed_file", name, text: "" };
    artifacts.set(`files/${name}`, bytes);
    const content = bytes.length > LARGEST_TRACED ? undefined : contentOf(bytes);
    return typeof content === "string"
      ? { type: "file", name, text: content }
      : { type: "binary_file", name, text: content?.base64 ?? "" };
  });
  const name = changed.length === 0 ? "No file changed" : `${plural(changed.length, "file")} changed`;
  tracer.add(
    newSpan("other", name, { code: "workspace", output: said("tool", clip(diff, 100_000), ...files) }),
  );

  if (validation) {
    const status = STATUSES[validation.outcome];
    const output = said("tool", clip(validation.report, 20_000));
    tracer.add(newSpan("other", "Validation", { code: "validation", status, output }));
    artifacts.set("validation.json", Buffer.from(JSON.stringify(validation, null, 2)));
  }
  return artifacts;
}
