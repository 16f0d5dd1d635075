import { rmSync, writeFileSync } from "node:fs";
import type { GateCheck } from "@/lib/core/gate/check";
import { plural } from "@/lib/core/values/text";
import { note } from "@/lib/platform/terminal";
import { writeFileAtomically } from "@/lib/platform/write-atomically";
import type { Suite } from "./config/read-suite";
import { armsOf } from "./evidence/arm-evidence";
import { canStopAt, gateRun } from "./evidence/gate-run";
import { execute, type Watcher } from "./execute";
import { claimFolder, filesIn } from "./journal/folder";
import type { Journal } from "./journal/journal";
import { recover } from "./journal/recover";
import { openJournal, prepareRun, type PreparedRun, type RunOptions } from "./prepare-run";
import { gateMarkdown } from "./reports/gate-report";
import { writeJUnit } from "./reports/junit";
import { writeReport } from "./reports/report-file";
import { HISTORY_FILE, recordHistory, resultOf } from "./reports/result-files";
import { summaryMarkdown } from "./reports/summary";
import { describeReuse, noteWrites } from "./reuse/plan-reuse";
import { asBadUsage } from "./usage";

/** Calls at once, unless the options say. */
const CONCURRENCY = { run: 8, comparison: 4 };

interface Caller {
  /** Stops the run once the calls in flight are stored. */
  signal: AbortSignal;
  /** Is called before the first attempt, and gives whom to tell of the run's progress. */
  watch?(journal: Journal): Watcher;
}

/**
 * Runs a suite into a result folder or, with `base`, runs both sides of a comparison. It throws an `AppError` for a
 * mistake in the suite or the options. It never ends the process, and listens for none of its signals.
 */
export async function runSuite(suite: Suite, options: RunOptions, caller: Caller) {
  const end = new AbortController();
  let release = () => {};
  try {
    const run = await prepareRun(suite, options, { interrupt: caller.signal, ended: end.signal }).catch(
      asBadUsage,
    );
    if (run.untested) return nothingToCompare(options, run.untested);

    release = claimFolder(run.folder, run.isResuming);
    const journal = await openJournal(run).catch(asBadUsage);
    return await runToEnd(run, journal, !!options.retryFailed, caller).finally(() => journal.close());
  } finally {
    release();
    end.abort();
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

async function runToEnd(run: PreparedRun, journal: Journal, retryFailed: boolean, { signal, watch }: Caller) {
  const { plan, reuse, api } = run;
  const { choice } = run.about;
  const { suite, cases } = plan;
  const files = filesIn(journal.folder);
  for (const text of plan.notes) note(text);

  const earlier = reuse?.isAsked ? await reuse.open().catch(asBadUsage) : undefined;
  recover(journal, plan, retryFailed);
  rmSync(files.result, { force: true });
  const watcher = watch?.(journal) ?? {};
  const reason = await execute(journal, plan, {
    watcher,
    earlier,
    stop: signal,
    concurrency: choice.concurrency ?? CONCURRENCY[choice.base ? "comparison" : "run"],
    canStopAt: choice.stopEarly ? (taken) => canStopAt(run, journal, taken) : undefined,
  }).finally(() => (watcher.end?.(), earlier?.close()));
  noteWrites(journal, plan, reuse);
  if (choice.junit) writeJUnit(choice.junit, journal, cases);

  const left = journal.countLeft();
  if (left > 0 || (signal.aborted && journal.slots.flat().some((slot) => slot?.status === "indeterminate"))) {
    // A stopped run gets no verdict, since stopping at an arbitrary point finds false winners.
    const sentence = `${reason ?? "The run was stopped."} ${left > 0 ? `${plural(left, "attempt is", "attempts are")} left.` : "Those in flight are indeterminate."}`;
    return { status: "stopped", sentence, journal, choice } as const;
  }

  const gated = gateRun(run, armsOf(journal, cases));
  writeFileAtomically(files.result, `${JSON.stringify(resultOf(gated, journal), null, 2)}\n`);
  if (choice.record) recordHistory(suite.resolve(HISTORY_FILE), gated, journal);
  if (choice.markdown) writeFileSync(choice.markdown, summaryMarkdown(gated));
  const savings = await describeReuse(journal, reuse);
  return { status: "finished", gated, journal, cases, choice, api, savings } as const;
}
