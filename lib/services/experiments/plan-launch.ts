import type { Case } from "@/lib/core/cases";
import { fieldsIn } from "@/lib/core/dataset/columns";
import { invalid, type AppError } from "@/lib/core/errors";
import { MAX_ATTEMPTS, type LaunchPlan } from "@/lib/core/schemas/launch";
import { formatCount, listOf, plural, quote } from "@/lib/core/text";
import { agentFault, evaluatorFault } from "@/lib/engine/readiness";
import { MissingFieldError } from "@/lib/engine/template";
import type { Db } from "@/lib/platform/database/client";
import { loadAgent } from "../agents/load-agent";
import { configOf, recordedDefinitions } from "../agents/snapshots";
import { findVersion } from "../datasets/find-dataset";
import { caseOf, findRevisions, revisionsOf } from "../datasets/revisions";
import { latestSliceVersion } from "../datasets/slices/find-slice";
import { loadEvaluator } from "../evaluators/versions";
import { LATEST_VERSION } from "../lists";
import { found, type Context } from "../use-case";

const UNSCORED = "With no evaluator, the outputs have no score until people review them.";

/** Resolves a plan and tries it on every case without calling anything. It refuses what could not run. */
export async function planLaunch({ db, teamId }: Context, plan: LaunchPlan) {
  const version = await selectionOf(db, teamId, plan);
  const { dataset } = version;
  if (version.caseCount * plan.repetitions > MAX_ATTEMPTS) {
    throw invalid(
      `An experiment can have at most ${formatCount(MAX_ATTEMPTS)} attempts. Use fewer repetitions.`,
      "repetitions",
    );
  }

  const arms = await Promise.all(plan.snapshotIds.map((id) => planArm(db, version, id, plan.repetitions)));
  const graders = await Promise.all(plan.evaluatorIds.map((id) => planGrader(db, teamId, id)));
  const isUnscored = graders.length === 0 && arms.some((arm) => arm.definitions.length === 0);

  const armFaults = await countFaults(
    db,
    version,
    arms.map(
      ({ agent }) =>
        (item) =>
          agentFault(agent, item),
    ),
  );
  for (const [index, { name }] of arms.entries()) {
    const faults = armFaults[index];
    if (faults) throw invalid(`${name} cannot run: ${describeFaults(faults, version)}`, "snapshotIds");
  }

  const graderFaults = await countFaults(
    db,
    version,
    graders.map(
      ({ evaluator }) =>
        (item) =>
          evaluatorFault(evaluator, item),
    ),
  );
  const graderNotes = graders.flatMap(({ name }, index) => {
    const faults = graderFaults[index];
    if (!faults) return [];
    if (faults.count < version.caseCount)
      return [`${name} will leave some cases without a score: ${describeFaults(faults, version)}`];
    throw invalid(`${name} cannot grade: ${describeFaults(faults, version)}`, "evaluatorIds");
  });

  const judged = graders.map(({ evaluator }, index) =>
    evaluator.endpoint ? version.caseCount - (graderFaults[index]?.count ?? 0) : 0,
  );
  const repetitions = (list: typeof arms) => list.reduce((total, arm) => total + arm.repetitions, 0);
  return {
    dataset,
    datasetVersion: version.version,
    sliceVersionId: version.slice?.id,
    arms,
    graders,
    summary: {
      caseCount: version.caseCount,
      attempts: version.caseCount * repetitions(arms),
      agentCalls: version.caseCount * repetitions(arms.filter(({ agent }) => agent.endpoint)),
      judgeCalls: judged.reduce((total, count) => total + count, 0) * repetitions(arms),
      notes: [
        ...new Set([...arms.flatMap((arm) => arm.notes), ...graderNotes, ...(isUnscored ? [UNSCORED] : [])]),
      ],
    },
  };
}

/** The version, narrowed to the slice if there is one. An empty selection is an error, never a pass. */
async function selectionOf(db: Db, teamId: string, { datasetId, datasetVersion, sliceId }: LaunchPlan) {
  const version = await findVersion(db, teamId, datasetId, datasetVersion);
  if (version.caseCount === 0)
    throw invalid(`${version.dataset.name} has no cases. Import some first.`, "datasetId");
  if (!sliceId) return { ...version, slice: null };

  const slice = await latestSliceVersion(db, datasetId, sliceId);
  const caseCount = (await findRevisions(db, datasetId, version.version, slice.caseIds)).size;
  if (caseCount === 0) throw invalid(`Version ${version.version} has none of this slice's cases.`, "sliceId");
  return { ...version, slice, caseCount };
}

type Selection = Awaited<ReturnType<typeof selectionOf>>;

async function planArm(db: Db, version: Selection, snapshotId: string, wanted: number) {
  const where = { id: snapshotId, teamId: version.dataset.teamId };
  const snapshot = found(
    await db.snapshot.findFirst({ where, include: { agent: true, upload: true } }),
    "agent",
  );
  const { upload } = snapshot;
  const { name } = snapshot.agent;

  // A file has only so many repetitions, and playing one back twice would pass for more evidence.
  const repetitions = Math.min(wanted, upload?.repetitions ?? wanted);
  const notes: string[] = [];
  if (upload && upload.repetitions !== wanted) {
    notes.push(
      `${name}'s file has ${plural(upload.repetitions, "repetition")}, and ${repetitions} will be used.`,
    );
  }

  if (upload) {
    const [{ matched }] = await db.$queryRaw<[{ matched: number }]>`
      SELECT count(*)::int AS matched FROM "RecordedOutput" o
      WHERE o."uploadId" = ${upload.id}::uuid AND o.repetition <= ${repetitions} AND o."caseId" IN (
        SELECT "caseId" FROM "CaseRevision"
        WHERE "datasetId" = ${version.dataset.id}::uuid AND "fromVersion" <= ${version.version}
          AND ("toVersion" IS NULL OR "toVersion" > ${version.version}))
        AND (${!version.slice} OR o."caseId" IN (SELECT unnest(${version.slice?.caseIds ?? []}::text[])))`;
    if (matched === 0)
      throw invalid(`No id in ${upload.fileName} is the id of a case in this dataset.`, "snapshotIds");

    const lacking = version.caseCount * repetitions - matched;
    if (lacking > 0)
      notes.push(
        `${name}'s file has no output for ${plural(lacking, "attempt")}, which will count as failed.`,
      );
  }

  return {
    name,
    snapshot,
    repetitions,
    notes,
    agent: await loadAgent(db, snapshot),
    definitions: recordedDefinitions(configOf(snapshot)),
  };
}

async function planGrader(db: Db, teamId: string, id: string) {
  const { name, versions } = found(
    await db.evaluator.findFirst({ where: { id, teamId }, include: LATEST_VERSION }),
    "evaluator",
  );
  const version = found(versions[0], "evaluator");
  return { name, version, evaluator: await loadEvaluator(db, version) };
}

interface Faults {
  count: number;
  first: AppError;
  caseId: string;
}

async function countFaults(db: Db, version: Selection, trials: ((item: Case) => AppError | undefined)[]) {
  const faults: (Faults | undefined)[] = trials.map(() => undefined);
  for await (const revisions of revisionsOf(
    db,
    version.dataset.id,
    version.version,
    version.slice?.caseIds,
  )) {
    for (const item of revisions.map(caseOf)) {
      for (const [index, trial] of trials.entries()) {
        const first = trial(item);
        if (first) (faults[index] ??= { count: 0, first, caseId: item.id }).count++;
      }
    }
  }
  return faults;
}

function describeFaults({ count, first, caseId }: Faults, { caseCount, columns }: Selection): string {
  const some = `${formatCount(count)} of ${plural(caseCount, "case")}, such as ${quote(caseId)}`;
  if (!(first instanceof MissingFieldError)) return `it fails on ${some}. ${first.message}`;

  const variable = quote(first.variable);
  if (count < caseCount) return `it needs ${variable}, which is missing from ${some}.`;
  return `it needs ${variable}, which no case has. The input fields are ${listOf(fieldsIn(columns, "input").map(quote))}.`;
}
