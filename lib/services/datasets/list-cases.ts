import { id, integerBetween, pageQuery } from "@/lib/core/schemas/common";
import { pageOf } from "../lists";
import { found, useCase } from "../use-case";
import { findDataset } from "./find-dataset";
import { caseOf, inVersion, matchingCase, previewCase } from "./revisions";

export const listCases = useCase({
  permission: "evaluation.read",
  input: pageQuery.extend({ datasetId: id, version: integerBetween(0, 2 ** 31 - 1).optional() }),
  async run({ datasetId, search, page, ...query }, { db, teamId }) {
    const dataset = await findDataset(db, teamId, datasetId);
    const { version = dataset.version } = query;
    found(version <= dataset.version || null, "version");

    const where = { AND: [inVersion(datasetId, version), matchingCase(search)] };
    const revisions = await db.caseRevision.findMany({
      where,
      orderBy: { position: "asc" },
      ...pageOf(page),
    });
    return {
      rows: revisions.map((revision) => ({ revisionId: revision.id, ...previewCase(caseOf(revision)) })),
      total: await db.caseRevision.count({ where }),
    };
  },
});
