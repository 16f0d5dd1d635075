import type { ColumnMapping, UploadedFile } from "@/lib/core/dataset/import";
import { invalid } from "@/lib/core/errors";
import { answersFromTable, answerTable, resolveAnswerMapping } from "@/lib/files/answers";
import { readTable } from "@/lib/files/read-table";
import type { Experiment, Prisma } from "@/lib/platform/database/client";
import { takeSnapshot } from "../../agents/snapshots";
import { storeUpload } from "../../agents/upload-outputs";
import { mergeCases } from "../../datasets/merge-cases";
import { findExperiment, type PlannedExperiment } from "../../experiments/find-experiment";
import { findExperimentToShow } from "../../labels/hidden-labels";
import { planLaunch } from "../../launching/plan-launch";
import { createAttempts } from "../../running/create-attempts";
import { runExperiment } from "../../running/run-experiment";
import { nameTaken, withUniqueName } from "../../unique-name";
import { requirePermission, type Context } from "../../use-case";

// Every review is of an experiment. These functions find one, or make the one that a review will own.

export async function finishedExperiment(
  context: Context,
  id: string,
  field: string,
): Promise<PlannedExperiment> {
  const experiment = await findExperimentToShow(context, id);
  if (!experiment.finishedAt) throw invalid("This experiment has not finished.", field);
  return experiment;
}

async function createExperiment(
  context: Context,
  data: Pick<
    Prisma.ExperimentUncheckedCreateInput,
    "name" | "mode" | "datasetId" | "snapshotId" | "archivedAt"
  > & { datasetVersion?: number },
) {
  const { db, teamId, userId } = context;
  const plan = {
    datasetId: data.datasetId,
    datasetVersion: data.datasetVersion,
    snapshotIds: [data.snapshotId],
    evaluatorIds: [],
    repetitions: 1,
    concurrency: 1,
    toolPolicy: "read_only" as const,
  };
  const { selection, summary } = await planLaunch(context, plan, { isForReview: true });

  const experiment = await db.experiment.create({
    data: {
      ...data,
      teamId,
      starterId: userId,
      datasetVersion: selection.version,
      caseCount: summary.caseCount,
      repetitions: 1,
      concurrency: 1,
    },
  });
  // A batch gets its attempts when it is run.
  if (data.mode === "on_demand") await createAttempts(db, experiment);
  return experiment;
}

/** The experiment's attempts stay queued until someone presses Run. */
export async function onDemandExperiment(
  context: Context,
  name: string,
  { datasetId, snapshotId }: { datasetId: string; snapshotId: string },
): Promise<PlannedExperiment> {
  requirePermission(context, "evaluation.execute", "agent.test");

  const { id } = await createExperiment(context, { name, mode: "on_demand", datasetId, snapshotId });
  return findExperiment(context.db, context.teamId, id);
}

/** An experiment of the same cases for another snapshot. It stays archived, and so hidden, until a review adopts it. */
export function successorExperiment(
  context: Context,
  { name, datasetId, datasetVersion }: Experiment,
  snapshotId: string,
): Promise<Experiment> {
  const plan = { name, datasetId, datasetVersion, snapshotId };
  return createExperiment(context, { ...plan, mode: "on_demand", archivedAt: new Date() });
}

/** The file's questions become a dataset and its answers a recorded agent, both named after the review. */
export async function experimentFromFile(
  context: Context,
  name: string,
  file: UploadedFile | undefined,
  mapping?: ColumnMapping,
): Promise<PlannedExperiment> {
  const { db, teamId } = context;
  requirePermission(context, "evaluation.manage", "agent.manage");
  if (!file) throw invalid("Choose a file of questions and answers.");

  const table = answerTable(await readTable(file));
  const { cases, rows } = answersFromTable(table, resolveAnswerMapping(table, mapping));
  const named = { where: { teamId_name: { teamId, name } } };
  // Check the name before the rows are stored, since nothing removes them.
  if ((await db.dataset.findUnique(named)) ?? (await db.agent.findUnique(named)))
    throw nameTaken("dataset or agent", name);
  const upload = await storeUpload(context, file.name, { rows, scoreColumns: [] });

  const parts = db.$transaction(async (tx) => ({
    dataset: await tx.dataset.create({ data: { teamId, name } }),
    snapshot: await takeSnapshot(tx, await tx.agent.create({ data: { teamId, name } }), {
      kind: "recorded",
      file: upload.id,
    }),
  }));
  const { dataset, snapshot } = await withUniqueName("dataset or agent", name, parts);
  await mergeCases(context, dataset, cases, { message: `Imported ${file.name}` });

  const { id } = await createExperiment(context, {
    name,
    mode: "batch",
    datasetId: dataset.id,
    snapshotId: snapshot.id,
  });
  // Playing back a file calls nothing, so it need not go through the queue.
  await runExperiment(id, new AbortController().signal);
  return findExperiment(db, teamId, id);
}
