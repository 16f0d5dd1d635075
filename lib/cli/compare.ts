import { existsSync } from "node:fs";
import path from "node:path";
import { kindOf } from "@/lib/core/agent/schema";
import { MAX_ARMS } from "@/lib/core/compare/arm";
import { invalid } from "@/lib/core/errors";
import { EXIT_CODES, gateOutcome, undecided, type GateCheck } from "@/lib/core/gate/check";
import { isJsonObject } from "@/lib/core/values/json";
import { quote } from "@/lib/core/values/text";
import { settingsHash } from "@/lib/files/content-hash";
import { print } from "@/lib/platform/terminal";
import { createArms, type ArmMaker, type SuiteArm } from "@/lib/suite/config/arms";
import { readSuite } from "@/lib/suite/config/read-suite";
import { exportCommit } from "@/lib/suite/export-commit";
import { changesSince, git } from "@/lib/suite/git";
import { HISTORY_FILE } from "@/lib/suite/journal/result-files";
import { checkLine, GATE_SENTENCES, gateMarkdown } from "@/lib/suite/reports/gate-report";
import { writeReport } from "@/lib/suite/reports/report-file";
import { run, splitNames, type Observer, type RunOptions } from "./run";

const AT_ONCE = 4;

export async function commitOf(folder: string, ref: string): Promise<string> {
  const sha =
    !ref.startsWith("-") &&
    (await git(folder, ["rev-parse", "--verify", "--quiet", "--end-of-options", `${ref}^{commit}`]).catch(
      () => "",
    ));
  if (!sha || !/^[0-9a-f]+$/.test(sha))
    throw invalid(`--base: ${quote(ref)} is not a commit of the suite's repository.`);
  return sha;
}

class NothingToCompare extends Error {}

/** Whether code that the commit cannot bring back gives the answers: an app, or a model's tools. */
function callsApp({ settings }: SuiteArm): boolean {
  const tools = Array.isArray(settings.tools) ? settings.tools : [];
  return kindOf(settings).callsApp || tools.some((tool) => isJsonObject(tool) && !!tool.connection);
}

/** An app's declared version is left out: at one address, both sides would call the build that runs there now. */
function hashOfRequests({ settings }: SuiteArm): string {
  return settingsHash(kindOf(settings).callsApp ? { ...settings, version: null } : settings);
}

function untestedApp({ name }: SuiteArm): GateCheck {
  return undecided(
    "no_evidence",
    `${name} would call the same running app on both sides, so nothing was run for it. Keep an assay run of the old build, and give that as --baseline to an assay run of the new one.`,
  );
}

/**
 * Each agent as the commit has it and as it is now. The cases and evaluators are today's on both sides. An app that
 * cannot be compared in this way is added to `untested`.
 */
async function pairedArms(
  untested: GateCheck[],
  ...[suite, choice, findEndpoint, around]: Parameters<ArmMaker>
): Promise<SuiteArm[]> {
  const [folder, sha] = [path.dirname(suite.file), choice.base ?? ""];
  const file = path.join(await exportCommit(folder, sha), path.basename(suite.file));
  const shownAs = `${sha.slice(0, 7)}:${suite.file}`;
  // A suite that is newer than the commit still says how to run the commit's files.
  const stored = existsSync(file)
    ? await readSuite(file, shownAs)
    : { ...suite, file, resolve: (relative: string) => path.resolve(path.dirname(file), relative) };
  const earlier = { ...stored, isEarlier: true };

  const now = await createArms(suite, choice, findEndpoint, around);
  const agent = [...new Set(now.map(({ key }) => key))];
  const lacking = agent.find((key) => !earlier.order.includes(key));
  if (lacking)
    throw invalid(`${shownAs} has no agent ${quote(lacking)}, so there is nothing to compare it with.`);
  const then = await createArms(earlier, { ...choice, agent }, await around.endpointsOf(earlier), {
    ...around,
    suite: earlier,
  });

  // What a module or a command reads cannot be known, so any file but the suite's own may make a difference.
  const casesFile =
    typeof suite.cases === "string" ? suite.cases : "file" in suite.cases ? suite.cases.file : HISTORY_FILE;
  const hasOtherCode =
    (await changesSince(folder, sha, [
      path.basename(suite.file),
      casesFile,
      HISTORY_FILE,
      ...around.ownFiles,
    ])) !== "";
  const pairs = now.flatMap((after, index) => {
    const before = then[index] as SuiteArm;
    const differs =
      hashOfRequests(before) !== hashOfRequests(after) ||
      (kindOf(after.settings).runsOwnCode && hasOtherCode);
    if (!differs && callsApp(after)) untested.push(untestedApp(after));
    return differs ? { before, after } : [];
  });
  if (pairs.length === 0) throw new NothingToCompare();
  if (pairs.length * 2 > MAX_ARMS)
    throw invalid(`${pairs.length} agents differ, and a run can pair two. Choose with --agent.`);

  const sideName = (side: string, { name }: SuiteArm) => (pairs.length > 1 ? `${name} ${side}` : side);
  return pairs.flatMap(({ before, after }, index): SuiteArm[] => [
    {
      ...before,
      name: sideName("before", before),
      shownAs: before.name,
      settings: { ...before.settings, ...(kindOf(before.settings).runsOwnCode && { commit: sha }) },
    },
    { ...after, name: sideName("after", after), shownAs: after.name, against: 2 * index },
  ]);
}

/** Gives the exit code. */
export async function compare(
  names: string[],
  options: RunOptions & { base: string },
  observer?: Observer,
): Promise<number> {
  const base = await commitOf(path.dirname(splitNames(names).file), options.base);
  const untested: GateCheck[] = [];
  const makeArms: ArmMaker = (...given) => pairedArms(untested, ...given);
  try {
    return await run(names, { ...options, base }, { makeArms, untested, observer, concurrency: AT_ONCE });
  } catch (error) {
    if (!(error instanceof NothingToCompare)) throw error;
    const sentence = `Both sides are the same as at ${options.base}, so nothing was run.`;
    const checks: GateCheck[] =
      untested.length > 0 ? untested : [{ code: "not_worse", outcome: "holds", sentence }];
    const outcome = gateOutcome(checks);
    // An earlier report must not pass for this run's.
    writeReport("--markdown", options.markdown, gateMarkdown(checks));
    writeReport("--junit", options.junit, "<testsuites/>\n");
    observer?.onEnd?.(checks.map((check) => check.sentence).join(" "));
    await print([...checks.map(checkLine), `${GATE_SENTENCES[outcome]}.`].join("\n"));
    return EXIT_CODES[outcome];
  }
}
