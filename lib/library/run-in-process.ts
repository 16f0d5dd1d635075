import { setMaxListeners } from "node:events";
import path from "node:path";
import { z } from "zod";
import { TOOL_POLICIES, type ToolPolicy } from "@/lib/core/agent/tool";
import { messageOf } from "@/lib/core/errors";
import { MAX_REPETITIONS } from "@/lib/core/experiment/attempts";
import { integerBetween } from "@/lib/core/values/schemas";
import { note } from "@/lib/platform/terminal";
import { explain } from "@/lib/suite/config/explain";
import { suiteInCode } from "@/lib/suite/config/read-suite";
import { resultOf } from "@/lib/suite/reports/result-files";
import { runSuite } from "@/lib/suite/run-suite";
import { Mistakes } from "@/lib/suite/usage";
import type { EvaluateOptions, Result } from "./types";

const text = z.string().min(1);
const flag = z.boolean();

const optionsSchema = z
  .strictObject({
    root: text,
    output: text,
    baseline: text,
    url: text,
    junit: text,
    markdown: text,
    model: text,
    resume: flag,
    retryFailed: flag,
    stopEarly: flag,
    record: flag,
    upload: flag,
    caseIds: z.array(text),
    agent: z.array(text),
    models: z.array(text),
    signal: z.instanceof(AbortSignal),
    reuse: z.union([flag, text]).transform((given) => given || undefined),
    runs: integerBetween(1, MAX_REPETITIONS),
    concurrency: integerBetween(1, 256),
    toolPolicy: z.enum(Object.keys(TOOL_POLICIES) as ToolPolicy[]),
    transport: z.enum(["direct", "proxy"]),
    backendValidation: z.enum(["off", "preview"]),
  } satisfies Record<keyof EvaluateOptions, z.ZodType>)
  .partial() satisfies z.ZodType<unknown, EvaluateOptions>;

function readOptions(given: unknown) {
  const parsed = optionsSchema.safeParse(given);
  if (parsed.success) return parsed.data;
  const mistakes = explain(optionsSchema, given, parsed.error.issues);
  throw new Mistakes(mistakes.map(({ path: place, message }) => `The option ${place.join(".")}: ${message}`));
}

export async function runInProcess(given: unknown, givenOptions: EvaluateOptions): Promise<Result> {
  const { root = ".", signal: stop, ...options } = readOptions(givenOptions);
  stop?.throwIfAborted();
  // Every call in flight listens, which the caller's own signal would warn of.
  const signal = AbortSignal.any(stop ? [stop] : []);
  setMaxListeners(0, signal);

  const suite = suiteInCode(given, path.join(root, "evaluate()"), { isFile: false });
  const run = await runSuite(suite, { url: process.env.ASSAY_URL, ...options }, { signal });
  if (run.status === "skipped") throw new Error("Nothing was run.");
  if (run.status === "stopped")
    throw new Error(
      `${run.sentence} Go on with the options ${JSON.stringify({ resume: true, output: run.journal.folder })}.`,
      { cause: stop?.reason },
    );

  const { gated, journal, cases, api } = run;
  if (api) {
    const { sendRun } = await import("@/lib/suite/api/send-run");
    const { links } = await sendRun(api, journal, cases).catch((cause: unknown) => {
      const advice = `Try: assay upload ${journal.folder}`;
      throw new Error(`The results are safe, but not uploaded. ${messageOf(cause)} ${advice}`, { cause });
    });
    links.forEach(note);
  }
  return resultOf(gated, journal);
}
