import { id, pageQuery } from "@/lib/core/values/schemas";
import { containing, pageOf } from "../lists";
import { useCase } from "../use-case";
import { findDataset } from "./find-dataset";

export const listVersions = useCase({
  permission: "evaluation.read",
  input: pageQuery.extend({ datasetId: id }),
  async run({ datasetId, search, page }, { db, teamId }) {
    await findDataset(db, teamId, datasetId);
    const where = { datasetId, message: containing(search) };
    const versions = await db.datasetVersion.findMany({
      where,
      orderBy: { version: "desc" },
      ...pageOf(page),
    });
    const authors = await db.user.findMany({
      where: { id: { in: versions.flatMap(({ authorId }) => authorId ?? []) } },
      select: { id: true, name: true },
    });

    const rows = versions.map(({ version, message, caseCount, createdAt, authorId }) => ({
      version,
      message,
      caseCount,
      createdAt,
      author: authors.find(({ id }) => id === authorId)?.name ?? "",
    }));
    return { rows, total: await db.datasetVersion.count({ where }) };
  },
});
