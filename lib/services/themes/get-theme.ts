import { groupBy } from "@/lib/core/values/group-by";
import { id, pageQuery } from "@/lib/core/values/schemas";
import { slicePage } from "@/lib/core/web/paging";
import { NEWEST_FIRST } from "../lists";
import { useCase } from "../use-case";
import { describeMarks, oneForEachOutput } from "./examples";
import { findTheme, WITH_CASE } from "./marks";
import { themeRates } from "./rates";

export const getTheme = useCase({
  permission: "evaluation.read",
  input: pageQuery.pick({ page: true }).extend({ themeId: id, sampleId: id.optional() }),
  async run({ themeId, sampleId, page }, context) {
    const { db } = context;
    const { theme, names, marks: where } = await findTheme(context, themeId);
    const marks = oneForEachOutput(
      await db.themeMark.findMany({ where, include: WITH_CASE, orderBy: NEWEST_FIRST }),
    );
    const byPeople = marks.filter(({ source }) => source === "person");
    const { rateOf, sample } = await themeRates(context, names, sampleId);

    const cases = groupBy(
      marks.flatMap(({ attempt }) => attempt?.revision ?? []),
      ({ datasetId }) => datasetId,
    );
    const datasets = await db.dataset.findMany({
      where: { id: { in: [...cases.keys()] }, archivedAt: null },
    });
    const ids = names.idsOf(theme);
    const sorted = [...byPeople, ...marks.filter(({ source }) => source !== "person")];

    return {
      id: theme.id,
      name: theme.name,
      archived: theme.archivedAt !== null,
      sample,
      rate: rateOf(theme),
      byPeople: byPeople.length,
      byModel: marks.length - byPeople.length,
      examples: await describeMarks(db, slicePage(sorted, page), names),
      traces: marks.filter(({ trace }) => trace && !trace.erasedAt).length,
      datasets: datasets.map(({ id, name }) => ({ id, name })),
      merged: names.rows
        .filter((row) => row.sameAsId === theme.id && !row.isFormerName)
        .map(({ id, name }) => ({ id, name })),
      others: names.themes
        .filter((other) => other !== theme && !other.isProposal && !other.archivedAt)
        .map(({ id, name }) => ({ id, name })),
      judges: await db.evaluator.findMany({
        where: { themeId: { in: ids }, archivedAt: null },
        select: { id: true, name: true },
      }),
    };
  },
});
