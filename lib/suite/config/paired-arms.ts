import { existsSync } from "node:fs";
import path from "node:path";
import { hasToolsOfApp } from "@/lib/core/agent/reuse";
import { kindOf } from "@/lib/core/agent/schema";
import { MAX_ARMS } from "@/lib/core/compare/arm";
import { invalid } from "@/lib/core/errors";
import { undecided, type GateCheck } from "@/lib/core/gate/check";
import { quote } from "@/lib/core/values/text";
import { settingsHash } from "@/lib/files/content-hash";
import { exportCommit } from "../export-commit";
import { changesSince } from "../git";
import { createArms, type SuiteArm } from "./arms";
import { casesFilesOf, readSuite } from "./read-suite";

/** Whether the answers depend on code that checking out a commit cannot restore: an app, or a model's tools. */
function callsApp({ settings }: SuiteArm): boolean {
  return kindOf(settings).callsApp || hasToolsOfApp(settings);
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
 * Each agent that differs, as the commit has it and as it is now. The cases and evaluators are today's on both
 * sides. `untested` has a check for each app that cannot be compared in this way.
 */
export async function pairedArms(...[suite, choice, findEndpoint, around]: Parameters<typeof createArms>) {
  const folder = path.dirname(suite.file);
  const sha = choice.base ?? "";
  const file = path.join(await exportCommit(folder, sha), path.basename(suite.file));
  const shownAs = `${sha.slice(0, 7)}:${suite.file}`;
  // If the commit has no suite file yet, today's suite says how to run the commit's files.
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
  const ignored = [path.basename(suite.file), ...casesFilesOf(suite), ...around.ownFiles];
  const hasOtherCode = (await changesSince(folder, sha, ignored)) !== "";
  const untested: GateCheck[] = [];
  const pairs = now.flatMap((after, index) => {
    const before = then[index] as SuiteArm;
    const differs =
      hashOfRequests(before) !== hashOfRequests(after) ||
      (kindOf(after.settings).runsOwnCode && hasOtherCode);
    if (!differs && callsApp(after)) untested.push(untestedApp(after));
    return differs ? { before, after } : [];
  });
  if (pairs.length * 2 > MAX_ARMS)
    throw invalid(`${pairs.length} agents differ, and a run can pair two. Choose with --agent.`);

  const sideName = (side: string, { name }: SuiteArm) => (pairs.length > 1 ? `${name} ${side}` : side);
  const arms = pairs.flatMap(({ before, after }, index): SuiteArm[] => [
    {
      ...before,
      name: sideName("before", before),
      shownAs: before.name,
      settings: { ...before.settings, ...(kindOf(before.settings).runsOwnCode && { commit: sha }) },
    },
    { ...after, name: sideName("after", after), shownAs: after.name, against: 2 * index },
  ]);
  return { arms, untested };
}
