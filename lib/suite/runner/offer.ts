import path from "node:path";
import { traitsOf } from "@/lib/core/agent/schema";
import type { Case } from "@/lib/core/case/cases";
import { invalid } from "@/lib/core/errors";
import type { JsonObject } from "@/lib/core/values/json";
import { linesOf } from "@/lib/core/values/text";
import type { SuiteArm } from "../config/arms";
import { planRun } from "../config/plan-run";
import { readSuite, type Suite } from "../config/read-suite";
import { codeState, commitOf, git, withCode } from "../git";
import { HISTORY_FILE } from "../reports/result-files";

/** Limits the characters of case ids, so that an offer fits in one request. */
const CASE_IDS_LENGTH = 20_000;

export interface RunnerSettings {
  file: string;
  url?: string;
  ref?: string[];
  backendValidation?: "off" | "preview";
}

/** One of the suite's local agents as it is now, with its settings as the console has them. */
export async function planAgent(suite: Suite, agent: string, caseIds: string[], interrupt: AbortSignal) {
  const { cases, arms } = await planRun(suite, { agent: [agent], caseIds }, { interrupt, ownFiles: [] });
  const { agent: runnable, settings } = arms[0] as SuiteArm;
  return {
    cases,
    runnable,
    settings: withCode(settings, await codeState(path.dirname(suite.file), [HISTORY_FILE])),
  };
}

async function refsOf(folder: string, named: string[] | undefined): Promise<string[]> {
  for (const ref of named ?? []) await commitOf(folder, ref);
  const branches = () =>
    git(folder, [
      "for-each-ref",
      "--count=20",
      "--sort=-committerdate",
      "--format=%(refname:short)",
      "refs/heads",
    ]);
  return (
    named ??
    branches().then(
      (names) => (names ? ["HEAD", ...linesOf(names)] : []),
      () => [],
    )
  );
}

/** Reads the suite afresh, and says what the console may ask for. */
export async function readOffer({ file, ref }: RunnerSettings, interrupt: AbortSignal) {
  const suite = await readSuite(file);
  const names = suite.order.filter(
    (name) => suite.agents[name] && traitsOf(suite.agents[name]).needsUsersMachine,
  );
  if (names.length === 0)
    throw invalid(
      `${file} has no agent that needs this machine. Send the others to the server with assay push.`,
    );

  const agents: { agent: string; settings: JsonObject }[] = [];
  const caseIds: string[] = [];
  let cases: Case[] = [];
  for (const agent of names) {
    const planned = await planAgent(suite, agent, [], interrupt);
    agents.push({ agent, settings: planned.settings });
    cases = planned.cases;
  }
  let length = 0;
  for (const { id } of cases) if ((length += Buffer.byteLength(id) + 3) <= CASE_IDS_LENGTH) caseIds.push(id);

  const offer = {
    suite: suite.name,
    agents,
    caseCount: cases.length,
    caseIds,
    refs: await refsOf(path.dirname(file), ref),
  };
  return { cases, offer };
}

export type SuiteOffer = Awaited<ReturnType<typeof readOffer>>;
