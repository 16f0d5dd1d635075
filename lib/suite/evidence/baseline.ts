import { existsSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import type { NamedArm } from "@/lib/core/compare/report";
import { invalid } from "@/lib/core/errors";
import type { EvidenceRecord } from "@/lib/core/suite/upload";
import type { JsonObject } from "@/lib/core/values/json";
import { id } from "@/lib/core/values/schemas";
import { listOf } from "@/lib/core/values/text";
import { agentKey } from "@/lib/engine/reuse";
import { caseHash } from "@/lib/files/content-hash";
import { note } from "@/lib/platform/terminal";
import type { RunPlan } from "../config/plan-run";
import { readManifest, storedCases } from "../journal/folder";
import { Journal } from "../journal/journal";
import { armFromServer, armsOf, infoOf, onEitherScale } from "./arm-evidence";
import { fillInRules, gradeAgainInMemory } from "./earlier-rules";

export async function readRun(folder: string) {
  const manifest = readManifest(folder);
  if (!manifest)
    throw invalid(`${folder} is not a result folder. Name the folder of one run, which has a run.json.`);
  const journal = await Journal.read(folder, manifest);
  fillInRules(journal);
  return { journal, cases: await storedCases(folder) };
}

export type Baseline = NamedArm & { agentKey: string };

interface Stored {
  arm: Baseline;
  agent?: string;
  settings?: JsonObject;
}

async function readStored(
  given: string,
  url: string | undefined,
  { arms, graders }: RunPlan,
): Promise<Stored[]> {
  if (!existsSync(given) && id.safeParse(given).success) {
    const api = await (await import("../api/client")).connect(url);
    await (await import("../api/update-grading")).updateGrading(api, given);
    const series = new Map(arms.flatMap((arm) => arm.series.map((item) => [item.name, item])));
    const evidence = await api.get<EvidenceRecord>(`/evaluation/experiments/${given}/evidence`);
    return [{ arm: { ...armFromServer(evidence, [...series.values()]), agentKey: evidence.agentKey } }];
  }
  const { journal, cases } = await readRun(given);
  if ((await gradeAgainInMemory(journal, cases, graders)) > 0)
    note(`${given} was graded by earlier rules, so its assertions were graded again for this comparison.`);
  return armsOf(journal, cases).map((arm, index) => {
    const stored = journal.manifest.arms[index];
    return { ...stored, arm: { ...arm, agentKey: agentKey(stored?.settings ?? {}) } };
  });
}

/** Warns, before anything is paid for, of a baseline that cannot compare. The run goes on, as it may be the next one. */
function warnIfUseless({ name, status, evidence }: NamedArm, { cases, arms }: RunPlan): void {
  const hashes = new Map(evidence.cases.map(({ caseId, contentHash }) => [caseId, contentHash]));
  const [primary] = arms[0]?.series ?? [];
  const lack =
    status === "cancelled"
      ? "did not finish"
      : !cases.some((item) => hashes.get(item.id) === caseHash(item))
        ? "has none of these cases"
        : primary &&
            !evidence.series.some(({ key }) => onEitherScale(primary).some((own) => key === infoOf(own).key))
          ? `was not graded by ${primary.name} as it is now`
          : undefined;
  if (lack) note(`${name} ${lack}, so there may be no verdict. Ctrl+C stops this run.`);
}

/** For each arm of the run, the stored arm to compare it with: the only one, or one with its name, agent or model. */
export async function loadBaselines(
  given: string,
  url: string | undefined,
  plan: RunPlan,
): Promise<Baseline[]> {
  const stored = await readStored(given, url, plan);
  const shown = new Map(stored.map(({ arm }) => [arm, { ...arm, name: `${arm.name} (baseline)` }]));
  const theOnly = (some: Stored[]) => (some.length === 1 ? some[0] : undefined);

  const baselines = plan.arms.map(({ name, settings: { model } }) => {
    const match =
      theOnly(stored) ??
      stored.find(({ arm }) => arm.name === name) ??
      // If the stored run compared before and after a commit, take the after arm.
      stored.findLast(({ agent }) => agent === name) ??
      theOnly(stored.filter(({ settings }) => model && isDeepStrictEqual(settings?.model, model)));
    const baseline = match && shown.get(match.arm);
    if (baseline) return baseline;
    throw invalid(
      `${given} has ${listOf(stored.map(({ arm }) => arm.name))}, and none of them is ${name}. Give a baseline that has it, or that has one agent.`,
    );
  });
  for (const baseline of new Set(baselines)) warnIfUseless(baseline, plan);
  return baselines;
}
