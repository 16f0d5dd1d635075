import { rmSync, writeFileSync } from "node:fs";
import type { NamedArm } from "@/lib/core/compare/report";
import type { GateCheck } from "@/lib/core/gate/check";
import { narrowedTo } from "@/lib/core/gate/evidence";
import { plural } from "@/lib/core/values/text";
import { note } from "@/lib/platform/terminal";
import { writeFileAtomically } from "@/lib/platform/write-atomically";
import type { Suite } from "./config/read-suite";
import { applyGate } from "./evidence/apply-gate";
import { armsOf } from "./evidence/arm-evidence";
import { execute, type Watcher } from "./execute";
import { claimFolder, filesIn } from "./journal/folder";
import { isDone, Ledger } from "./journal/ledger";
import { recover } from "./journal/recover";
import { openLedger, prepareRun, type PreparedRun, type RunOptions } from "./prepare-run";
import { gateMarkdown } from "./reports/gate-report";
import { writeJUnit } from "./reports/junit";
import { writeReport } from "./reports/report-file";
import { HISTORY_FILE, recordHistory, resultOf } from "./reports/result-files";
import { summaryMarkdown } from "./reports/summary";
import { asBadUsage } from "./usage";

/** Calls at once, unless the options say. */
const CONCURRENCY = { run: 8, comparison: 4 };

interface Caller {
  /** Stops the run once the calls in flight are stored. */
  signal: AbortSignal;
  /** Is called before the first attempt, and gives whom to tell of the run's progress. */
  watch?(ledger: Ledger): Watcher;
}

/**
 * Runs a suite into a result folder or, with `base`, runs both sides of a comparison. It throws an `AppError` for a
 * mistake in the suite or the options. It never ends the process, and listens for none of its signals.
 */
export async function runSuite(suite: Suite, options: RunOptions, caller: Caller) {
  const run = await prepareRun(suite, options, caller.signal).catch(asBadUsage);
  if (run.untested) return nothingToCompare(options, run.untested);

  const release = claimFolder(run.folder, run.isResuming);
  try {
    const ledger = await openLedger(run).catch(asBadUsage);
    return await runToEnd(run, ledger, !!options.retryFailed, caller).finally(() => ledger.close());
  } finally {
    release();
  }
}

function nothingToCompare({ base, markdown, junit }: RunOptions, untested: GateCheck[]) {
  const sentence = `Both sides are the same as at ${base}, so nothing was run.`;
  const checks: GateCheck[] =
    untested.length > 0 ? untested : [{ code: "not_worse", outcome: "holds", sentence }];
  // An earlier report must not pass for this run's.
  writeReport("--markdown", markdown, gateMarkdown(checks));
  writeReport("--junit", junit, "<testsuites/>\n");
  return { status: "skipped", checks } as const;
}

/** Arms that share a baseline still do afterwards, since they are compared with it as one group. */
function onCases(baselines: NamedArm[], caseIds: string[]): NamedArm[] {
  const narrowed = new Map(
    baselines.map((arm) => [arm, { ...arm, evidence: narrowedTo(arm.evidence, caseIds) }]),
  );
  return baselines.map((arm) => narrowed.get(arm) ?? arm);
}

async function runToEnd(run: PreparedRun, ledger: Ledger, retryFailed: boolean, { signal, watch }: Caller) {
  const {
    plan,
    rules,
    baselines,
    api,
    about: { choice },
  } = run;
  const { suite, cases, untested } = plan;
  const files = filesIn(ledger.folder);
  for (const text of plan.notes) note(text);

  recover(ledger, plan, retryFailed);
  rmSync(files.result, { force: true });
  const concurrency = choice.concurrency ?? CONCURRENCY[choice.base ? "comparison" : "run"];
  const watcher = watch?.(ledger) ?? {};
  const reason = await execute(ledger, plan, concurrency, watcher, signal).finally(watcher.end);
  if (choice.junit) writeJUnit(choice.junit, ledger, cases);

  const left = ledger.slots.flat().filter((slot) => !isDone(slot)).length;
  if (left > 0 || (signal.aborted && ledger.slots.flat().some((slot) => slot?.status === "indeterminate"))) {
    // A verdict from wherever a run happened to be stopped would find more winners than there are.
    const sentence = `${reason ?? "The run was stopped."} ${left > 0 ? `${plural(left, "attempt is", "attempts are")} left.` : "Those in flight are indeterminate."}`;
    return { status: "stopped", sentence, ledger, choice } as const;
  }

  const arms = armsOf(ledger, cases);
  const paired = plan.arms.map(({ against = -1 }) => arms[against]);
  const stored = choice.caseIds.length > 0 ? baselines && onCases(baselines, choice.caseIds) : baselines;
  const gated = applyGate({ rules, untested }, arms, paired.some(Boolean) ? paired : stored);
  writeFileAtomically(files.result, `${JSON.stringify(resultOf(gated, ledger), null, 2)}\n`);
  if (choice.record) recordHistory(suite.resolve(HISTORY_FILE), gated, ledger);
  if (choice.markdown) writeFileSync(choice.markdown, summaryMarkdown(gated));
  return { status: "finished", gated, ledger, cases, choice, api } as const;
}
