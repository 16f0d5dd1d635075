import { rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import type { NamedArm } from "@/lib/core/compare/report";
import { invalid, messageOf } from "@/lib/core/errors";
import { EXIT_CODES, undecided, type GateCheck } from "@/lib/core/gate/check";
import { narrowedTo } from "@/lib/core/gate/evidence";
import { plural } from "@/lib/core/values/text";
import { note, print, printable } from "@/lib/platform/terminal";
import { writeFileAtomically } from "@/lib/platform/write-atomically";
import type { ArmMaker } from "@/lib/suite/config/arms";
import { gateRulesOf } from "@/lib/suite/config/gate-rules";
import { planRun } from "@/lib/suite/config/plan-run";
import { readSuite } from "@/lib/suite/config/read-suite";
import { applyGate } from "@/lib/suite/evidence/apply-gate";
import { loadBaselines } from "@/lib/suite/evidence/baseline";
import { gradeAgainToResume } from "@/lib/suite/evidence/earlier-rules";
import { armsOf } from "@/lib/suite/evidence/evidence";
import { execute, type Watcher } from "@/lib/suite/execute";
import { codeState } from "@/lib/suite/git";
import {
  chooseFolder,
  claimFolder,
  filesIn,
  openRun,
  readManifest,
  type Manifest,
} from "@/lib/suite/journal/folder";
import { isDone, Ledger } from "@/lib/suite/journal/ledger";
import { HISTORY_FILE, recordHistory, resultOf } from "@/lib/suite/journal/result-files";
import { GATE_SENTENCES, gateMarkdown } from "@/lib/suite/reports/gate-report";
import { writeJUnit } from "@/lib/suite/reports/junit";
import { showProgress } from "@/lib/suite/reports/progress";
import { checkReportFile } from "@/lib/suite/reports/report-file";
import { summaryMarkdown, summaryText } from "@/lib/suite/reports/summary";
import { asBadUsage } from "@/lib/suite/usage";
import { validationHashOf } from "@/lib/suite/workspace/validate";
import { DEFAULT_SUITE } from "./options";
import { INTERRUPTED, shutdownSignal } from "./shutdown";

export interface RunOptions extends Omit<Manifest["choice"], "caseIds"> {
  url?: string;
  output?: string;
  resume?: boolean;
  retryFailed?: boolean;
  verbose?: boolean;
}

/** For a runner, which tells the console of a run as it goes. */
export interface Observer extends Pick<Watcher, "onStart" | "onAttempt"> {
  onEnd?(sentence: string, experimentIds?: string[]): void;
}

interface Extras {
  makeArms?: ArmMaker;
  observer?: Observer;
  /** A check for each agent that `makeArms` had to leave out. */
  untested?: GateCheck[];
  /** Unless the options give it. */
  concurrency?: number;
}

export function splitNames([first, ...rest]: string[]): { file: string; caseIds: string[] } {
  const isFile = first !== undefined && /\.ya?ml$/i.test(first);
  return {
    file: isFile ? first : DEFAULT_SUITE,
    caseIds: isFile || first === undefined ? rest : [first, ...rest],
  };
}

/** Everything that can be refused is refused here, before anything is called. */
async function prepare(names: string[], options: RunOptions, { makeArms }: Extras, interrupt: AbortSignal) {
  const { file, caseIds } = splitNames(names);
  const suite = await readSuite(file);
  const isResuming = !!(options.resume || options.retryFailed);
  const folder = chooseFolder(suite, options.output, isResuming);

  const { url, output: _, resume, retryFailed, verbose, ...asked } = options;
  const choice: Manifest["choice"] = {
    caseIds: [],
    ...(isResuming && readManifest(folder)?.choice),
    ...Object.fromEntries(Object.entries(asked).filter(([, value]) => value !== undefined)),
    ...(caseIds.length > 0 && { caseIds }),
  };
  const reports = [choice.junit, choice.markdown].filter((name) => name !== undefined);
  const ownFiles = [folder, ...reports].map((name) => path.resolve(name));
  const state = codeState(path.dirname(suite.file), [HISTORY_FILE, ...ownFiles]);
  if (choice.record && choice.caseIds.length > 0)
    throw invalid("--record is for runs of the whole suite. Leave out the case ids.");

  if (choice.base && !makeArms) throw invalid(`${folder} is a comparison. Go on with it by assay compare.`);

  const plan = await planRun(suite, choice, { makeArms, url, interrupt, ownFiles });
  const baselines = choice.baseline ? await loadBaselines(choice.baseline, url, plan) : undefined;
  const rules = gateRulesOf(plan, baselines);
  const api = choice.upload ? await (await import("@/lib/suite/api/client")).connect(url) : undefined;
  const about = {
    suite: suite.name,
    caseCount: plan.cases.length,
    transport: choice.transport ?? "direct",
    choice,
    validationHash: choice.backendValidation === "preview" ? await validationHashOf(suite) : undefined,
    ...(await state),
  };

  const release = claimFolder(folder, isResuming);
  checkReportFile("--junit", choice.junit);
  checkReportFile("--markdown", choice.markdown);
  const arms = plan.arms.map(({ name, shownAs, against, settings, repetitions, series }) => ({
    name,
    against,
    agent: shownAs ?? name,
    settings: settings as never,
    repetitions,
    series,
  }));
  const manifest = await openRun(folder, plan.cases, { ...about, arms });
  const ledger = await Ledger.read(folder, manifest);
  await gradeAgainToResume(ledger, plan.cases, plan.graders);
  // An earlier report must not pass for this run's.
  for (const file of reports) writeFileSync(file, "");
  return { plan, choice, rules, baselines, api, release, ledger };
}

/** Arms that share a baseline still do afterwards, since they are compared with it as one group. */
function onCases(baselines: NamedArm[], caseIds: string[]): NamedArm[] {
  const narrowed = new Map(
    baselines.map((arm) => [arm, { ...arm, evidence: narrowedTo(arm.evidence, caseIds) }]),
  );
  return baselines.map((arm) => narrowed.get(arm) ?? arm);
}

/** Gives the exit code. */
export async function run(names: string[], options: RunOptions, extras: Extras = {}): Promise<number> {
  const { signal } = shutdownSignal();
  // A module agent can end this process, by calling `exit` or with an error that nothing catches.
  function cutShort() {
    note("The process ended before the run did. Go on with --resume.");
    process.exitCode = signal.aborted ? INTERRUPTED : EXIT_CODES.undecided;
  }
  process.on("exit", cutShort);
  return runToEnd(names, options, extras, signal).finally(() => process.off("exit", cutShort));
}

async function runToEnd(names: string[], options: RunOptions, extras: Extras, signal: AbortSignal) {
  const { plan, choice, rules, baselines, api, release, ledger } = await prepare(
    names,
    options,
    extras,
    signal,
  ).catch(asBadUsage);
  const { observer, untested = [] } = extras;
  const { suite, cases } = plan;
  const files = filesIn(ledger.folder);
  for (const text of plan.notes) note(text);

  ledger.recover((arm) => !!plan.arms[arm]?.recorded, !!options.retryFailed);
  rmSync(files.result, { force: true });
  const progress = showProgress(ledger, !!options.verbose);
  const reason = await execute(
    ledger,
    plan,
    choice.concurrency ?? extras.concurrency ?? 8,
    { ...progress, ...observer },
    signal,
  ).finally(progress.end);
  if (choice.junit) writeJUnit(choice.junit, ledger, cases);

  const left = ledger.slots.flat().filter((slot) => !isDone(slot)).length;
  if (left > 0 || (signal.aborted && ledger.slots.flat().some((slot) => slot?.status === "indeterminate"))) {
    // A verdict from wherever a run happened to be stopped would find more winners than there are.
    const sentence = `${reason ?? "The run was stopped."} ${left > 0 ? `${plural(left, "attempt is", "attempts are")} left.` : "Those in flight are indeterminate."}`;
    observer?.onEnd?.(sentence);
    const command = [
      choice.base ? `compare --base ${choice.base}` : "run",
      suite.file !== DEFAULT_SUITE && suite.file,
    ];
    const check = undecided(
      "stopped",
      `${sentence} Go on with: assay ${command.filter(Boolean).join(" ")} --resume --output ${ledger.folder}`,
    );
    if (choice.markdown) writeFileSync(choice.markdown, gateMarkdown([check]));
    note(check.sentence);
    return signal.aborted ? INTERRUPTED : EXIT_CODES.undecided;
  }

  const arms = armsOf(ledger, cases);
  const paired = plan.arms.map(({ against = -1 }) => arms[against]);
  const stored = choice.caseIds.length > 0 ? baselines && onCases(baselines, choice.caseIds) : baselines;
  const judged = applyGate({ rules, untested }, arms, paired.some(Boolean) ? paired : stored);
  writeFileAtomically(files.result, `${JSON.stringify(resultOf(judged, ledger), null, 2)}\n`);
  if (choice.record) recordHistory(suite.resolve(HISTORY_FILE), judged, ledger);
  if (choice.markdown) writeFileSync(choice.markdown, summaryMarkdown(judged));
  await print(`${summaryText(judged, ledger, cases)}\nResults: ${printable(ledger.folder)}`);
  release();

  if (api) {
    const { sendRun } = await import("@/lib/suite/api/send-run");
    const sent = await sendRun(api, ledger, cases).catch((error: unknown) => {
      const sentence = `The results are safe, but not uploaded. ${messageOf(error)} Try: assay upload ${ledger.folder}`;
      observer?.onEnd?.(sentence);
      note(sentence);
    });
    if (!sent) return EXIT_CODES[judged.outcome === "fails" ? "fails" : "undecided"];

    const { links, experiments } = sent;
    if (choice.markdown) writeFileSync(choice.markdown, summaryMarkdown(judged, links.at(-1)));
    await print(links.join("\n"));
    const headline = judged.comparisons[0]?.report.headline.sentence;
    observer?.onEnd?.(
      `${headline ? `${headline}. ` : ""}${GATE_SENTENCES[judged.outcome]}.`,
      experiments.map(({ id }) => id),
    );
  }
  return EXIT_CODES[judged.outcome];
}
