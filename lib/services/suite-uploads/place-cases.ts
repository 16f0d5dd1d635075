import sql from "sql-template-tag";
import type { Case } from "@/lib/core/case/cases";
import { changedColumns } from "@/lib/core/dataset/merge-edit";
import { namespaceOf } from "@/lib/core/suite/upload";
import type { Dataset } from "@/lib/platform/database/client";
import { detachCases, outermostRevisions } from "../datasets/detached-revisions";
import { erasedCaseFinder } from "../datasets/erased-cases";
import { planMerge } from "../datasets/merge-cases";
import { caseOf, findRevisions, type Revision } from "../datasets/revisions";
import { onLatestVersion, writeVersion } from "../datasets/write-version";
import type { Context } from "../use-case";

const idsOf = (cases: Case[]) => cases.map(({ id }) => id);

const isAsStored = (item: Case, revision?: Revision) =>
  !!revision && (!!revision.erasedAt || changedColumns(caseOf(revision), item).length === 0);

/** A suite's runs go to the dataset that has the suite's name. */
async function suiteDataset({ db, teamId }: Context, name: string): Promise<Dataset> {
  await db.dataset.createMany({ data: { teamId, name }, skipDuplicates: true });
  return db.dataset.findUniqueOrThrow({ where: { teamId_name: { teamId, name } } });
}

/** The link from the dataset to `assay push`. Its `revision` is the last version that the suite is known to match. */
const linkOf = ({ id, teamId, name }: Dataset) => ({ teamId, namespace: namespaceOf(name), resourceId: id });

/** The cases that may be merged: those last changed only by the suite, and none if the run predates the latest version. */
async function mergeable({ db }: Context, dataset: Dataset, cases: Case[], ranAt: Date): Promise<Case[]> {
  const versions = await db.datasetVersion.findMany({
    where: { datasetId: dataset.id, version: { lte: dataset.version } },
    select: { version: true, ranAt: true, createdAt: true },
    orderBy: { version: "desc" },
  });
  const [latest] = versions;
  if (latest && ranAt < (latest.ranAt ?? latest.createdAt)) return [];

  const pushed = (await db.bundleLink.findFirst({ where: linkOf(dataset) }))?.revision ?? 0;
  const edits = new Set(
    versions.flatMap(({ version, ranAt }) => (ranAt || version <= pushed ? [] : version)),
  );
  if (edits.size === 0) return cases;

  const last = await outermostRevisions(db, dataset.id, idsOf(cases), sql`DESC`, dataset.version);
  return cases.filter(({ id }) => {
    const revision = last.get(id);
    return !revision || !edits.has(revision.toVersion ?? revision.fromVersion);
  });
}

async function merge(context: Context, suite: string, cases: Case[], ranAt: Date): Promise<Dataset> {
  const { db } = context;
  const dataset = await suiteDataset(context, suite);
  // A merge reads the whole dataset, and most parts of an upload change nothing.
  const stored = await findRevisions(db, dataset.id, dataset.version, idsOf(cases));
  if (cases.every((item) => isAsStored(item, stored.get(item.id)))) return dataset;

  const { writes, columns, caseCount } = await planMerge(
    db,
    dataset,
    await mergeable(context, dataset, cases, ranAt),
  );
  const version = await writeVersion(context, dataset, {
    writes,
    columns,
    caseCount,
    ranAt,
    message: "From the suite",
  });
  // The next push must not mistake this change for an edit in the console.
  await db.bundleLink.updateMany({
    where: { ...linkOf(dataset), revision: dataset.version },
    data: { revision: version },
  });
  return { ...dataset, version };
}

/**
 * Gives a revision for each of a run's cases. The suite's own changes are merged into its dataset, but nothing that
 * is newer, or was edited on the server, is overwritten. An erased case keeps its erased revision. `named` are the
 * given cases, and any others of the run that are to be merged with them.
 */
export async function placeCases(context: Context, suite: string, given: Case[], named: Case[], ranAt: Date) {
  const dataset = await onLatestVersion(() => merge(context, suite, named, ranAt), 10);
  const findErased = await erasedCaseFinder(context.db, dataset.id);
  const cases = given.map((item) => ({ ...item, id: findErased(item.id)?.caseId ?? item.id }));
  const revisions = await findRevisions(context.db, dataset.id, dataset.version, idsOf(cases));

  const apart = cases.filter((item) => !isAsStored(item, revisions.get(item.id)));
  for (const revision of await detachCases(context.db, dataset, apart))
    revisions.set(revision.caseId, revision);
  const byGivenId = new Map(given.map(({ id }) => [id, revisions.get(findErased(id)?.caseId ?? id)]));
  return {
    datasetId: dataset.id,
    version: dataset.version,
    revisions: byGivenId,
    unmergedCases: apart.length,
  };
}
