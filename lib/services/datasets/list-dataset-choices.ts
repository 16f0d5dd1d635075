import { z } from "zod";
import { fieldsIn } from "@/lib/core/dataset/columns";
import { LATEST_VERSION, NEWEST_FIRST } from "../lists";
import { useCase } from "../use-case";

/** The datasets that a picker offers: not the archived ones nor, unless asked, the empty ones. */
export const listDatasetChoices = useCase({
  permission: "evaluation.read",
  input: z.strictObject({ withEmpty: z.boolean().default(false) }),
  async run({ withEmpty }, { db, teamId }) {
    const datasets = await db.dataset.findMany({
      where: { teamId, archivedAt: null },
      include: {
        ...LATEST_VERSION,
        slices: { where: { archivedAt: null }, select: { id: true, name: true }, orderBy: { name: "asc" } },
      },
      orderBy: NEWEST_FIRST,
    });
    return datasets
      .map(({ id, name, version, slices, versions: [latest] }) => ({
        id,
        name,
        version,
        slices,
        caseCount: latest?.caseCount ?? 0,
        fields: fieldsIn(latest?.columns ?? [], "input"),
        hasExpected: !!latest?.columns.includes("expected"),
      }))
      .filter(({ caseCount }) => withEmpty || caseCount > 0);
  },
});
