import { z } from "zod";
import { NEWEST_FIRST } from "../lists";
import { useCase } from "../use-case";
import { LATEST_VERSION } from "./find-dataset";

/** The datasets that a picker offers: those with cases, and not archived. */
export const listDatasetChoices = useCase({
  permission: "evaluation.read",
  input: z.strictObject({}),
  async run(_, { db, teamId }) {
    const datasets = await db.dataset.findMany({
      where: { teamId, archivedAt: null },
      include: LATEST_VERSION,
      orderBy: NEWEST_FIRST,
    });
    return datasets.flatMap(({ id, name, versions }) =>
      versions.map(({ caseCount, fields }) => ({ id, name, caseCount, fields })),
    );
  },
});
