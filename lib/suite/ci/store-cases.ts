import type { Case } from "@/lib/core/case/cases";
import { AppError, invalid } from "@/lib/core/errors";
import { quote } from "@/lib/core/values/text";
import { settingsHash } from "@/lib/files/content-hash";
import { note } from "@/lib/platform/terminal";
import type { Api } from "../api/client";
import { stageBundle } from "../api/send-bundle";

const DATASETS = "/evaluation/datasets";

/** How many tries a job gets when other jobs store their cases at the same moment. */
const TRIES = 5;

/** Stores the cases as one bundle, so that no job ever finds half of them. */
async function commitBundle(api: Api, bundle: object) {
  const staged = await stageBundle(api, bundle);
  try {
    const { issues, objects } = await staged.preview();
    if (issues[0]) throw invalid(`--cases: ${issues[0].message}`);
    const archived = objects.find(({ kind, reason }) => kind === "datasets" && reason === "archived");
    if (archived)
      throw invalid(`The dataset ${quote(archived.name)} is archived. Restore it, or name another.`);

    const changed = objects.filter(({ reason }) => reason);
    const choices = { resolutions: Object.fromEntries(changed.map(({ key }) => [key, "update" as const])) };
    const receipt = await staged.commit(await staged.preview(choices), choices);
    for (const { name, kind, revision } of receipt.objects) {
      if (kind === "datasets" && changed.some((object) => object.kind === kind))
        note(`The file's cases are now version ${revision} of ${quote(name)}.`);
    }
    return receipt.objects;
  } finally {
    await staged.abort().catch(() => {});
  }
}

/** The file's cases replace those of the same ids, so a column that was not recognized would erase their answers. */
async function checkAnswers(
  api: Api,
  { id, name }: { id: string; name: string },
  cases: Case[],
): Promise<void> {
  const hasAnswer = ({ expected }: Case) => expected !== undefined;
  if (cases.some(hasAnswer) || !(await api.get<Case[]>(`${DATASETS}/${id}/items`)).some(hasAnswer)) return;
  throw invalid(
    `--cases: the cases of ${quote(name)} have expected answers, and the file's have none. Call their column “expected”.`,
  );
}

async function storeOnce(api: Api, nameOrId: string, cases: Case[]) {
  const existing = await api.find(DATASETS, nameOrId);
  if (existing) await checkAnswers(api, existing, cases);
  const name = existing?.name ?? nameOrId;
  const bundle = {
    namespace: `assay ci ${settingsHash([existing?.id ?? name])}`,
    datasets: [{ key: "cases", name, cases }],
  };
  const [dataset] = await commitBundle(api, bundle);
  if (!dataset) throw invalid("--cases: the server stored nothing.");
  const pin = { datasetId: dataset.id, datasetVersion: dataset.revision };

  const latest = await api.get<{ caseCount: number; version: number }>(`${DATASETS}/${dataset.id}`);
  if (latest.version === dataset.revision && latest.caseCount === cases.length) return pin;

  // A merge keeps the cases that the file leaves out, and a slice keeps them out of this job.
  const caseIds = cases.map(({ id }) => id).sort();
  const key = settingsHash(caseIds).slice(0, 8);
  const slices = [{ key, name: `From a file, ${key}`, dataset: "cases", caseIds }];
  const objects = await commitBundle(api, { ...bundle, slices });
  const [merged = dataset, slice] = ["datasets", "slices"].map((kind) =>
    objects.find((object) => object.kind === kind),
  );
  return { ...pin, datasetVersion: merged.revision, sliceId: slice?.id };
}

/** Merges a file's cases into the dataset, creating it if needed, and returns the launch fields that select them. */
export async function storeCases(
  api: Api,
  nameOrId: string,
  cases: Case[],
  tries = TRIES,
): Promise<{ datasetId: string; datasetVersion: number; sliceId?: string }> {
  try {
    return await storeOnce(api, nameOrId, cases);
  } catch (error) {
    const isRace =
      error instanceof AppError && ["revision_conflict", "resource_conflict"].includes(error.code);
    if (!isRace || tries === 1) throw error;
    return storeCases(api, nameOrId, cases, tries - 1);
  }
}
