import { kindOf } from "@/lib/core/agent/schema";
import { invalid } from "@/lib/core/errors";
import { formatCost, type Cost } from "@/lib/core/spend/spend";
import { sum } from "@/lib/core/stats/moments";
import { listOf, plural } from "@/lib/core/values/text";
import { changedInputs } from "../agents/code-inputs";
import type { RunPlan } from "../config/plan-run";
import { readManifest, saveManifest, type Manifest } from "../journal/folder";
import type { Journal } from "../journal/journal";
import { openEarlierRuns } from "./earlier-run";
import { matchArms } from "./match-arms";

/** The earlier runs, the newest first, that this one reuses or, unless `isAsked`, only could have. */
export function planReuse(
  plan: RunPlan,
  folders: string[],
  isAsked: boolean,
  around: Parameters<typeof matchArms>[2],
) {
  const runs = folders.map((folder) => {
    const manifest = readManifest(folder);
    if (!manifest) throw invalid(`--reuse: ${folder} is not a result folder.`);
    return { folder, manifest, matches: matchArms(plan, manifest, around) };
  });
  const sourcesOf = (arm: number) =>
    runs.flatMap(({ manifest, matches }) => manifest.arms[matches[arm]?.source ?? -1] ?? []);

  if (isAsked && runs.length === 0) plan.notes.push("There is no earlier run to reuse.");
  for (const [arm, { name }] of isAsked ? plan.arms.entries() : []) {
    const refusal =
      sourcesOf(arm).length === 0 && runs.map(({ matches }) => matches[arm]?.refusal).find(Boolean);
    if (refusal) plan.notes.push(`${name} is not reused. ${refusal}`);
  }
  if (runs.length === 0 || (!isAsked && plan.arms.every((_, arm) => sourcesOf(arm).length === 0)))
    return undefined;
  return {
    folders,
    isAsked,
    open: () => openEarlierRuns(runs, plan),
    writesOf: (arm: number) => sourcesOf(arm).flatMap(({ writes = [] }) => writes),
  };
}

export type ReusePlan = ReturnType<typeof planReuse>;

/** Notes which of its inputs each agent has written itself, so that a later run does not take that for a change. */
export function noteWrites(journal: Journal, { arms }: RunPlan, reuse: ReusePlan): void {
  const { manifest } = journal;
  if (!arms.some(({ reads, settings }) => reads && kindOf(settings).runsOwnCode)) return;
  for (const [index, { reads, stampInputs }] of arms.entries()) {
    const stored = manifest.arms[index] as Manifest["arms"][number];
    if (!reads) continue;
    // An agent that was not called again has not shown what it writes.
    const known = journal.slots[index]?.some((slot) => slot?.isReused) ? (reuse?.writesOf(index) ?? []) : [];
    const writable = stampInputs?.(true) ?? {};
    const changed = changedInputs(reads, stampInputs?.() ?? reads).filter((name) => name in writable);
    stored.writes = [...new Set([...(stored.writes ?? []), ...known, ...changed])];
  }
  saveManifest(journal.folder, manifest);
}

const worth = (cost: Cost) => (cost.costUsd ? `, worth ${formatCost({ ...cost, unpriced: 0 })},` : "");

/** What was reused, or what could have been. */
export async function describeReuse(journal: Journal, reuse: ReusePlan): Promise<string | undefined> {
  if (!reuse) return undefined;
  if (reuse.isAsked) {
    const reused = journal.slots.flat().filter((slot) => slot?.isReused);
    const cost = {
      calls: reused.length,
      unpriced: 0,
      costUsd: sum(reused.map((slot) => slot?.costUsd ?? 0)),
    };
    return `Reused ${plural(cost.calls, "attempt")}${worth(cost)} and ${plural(journal.reusedGradings, "grading")} from ${listOf(reuse.folders)}.`;
  }

  // A folder that cannot be read is no concern of a run that did not ask for it.
  const cost = (await reuse.open().catch(() => undefined))?.costOfMatches(journal.neededCases());
  if (!cost?.calls) return undefined;
  return `--reuse would have saved ${plural(cost.calls, "attempt")}${worth(cost)} and any judge's gradings of them.`;
}
