import { z } from "zod";
import { themeKey } from "@/lib/core/review/highlight";
import { groupBy } from "@/lib/core/values/group-by";
import { id, listQuery } from "@/lib/core/values/schemas";
import { slicePage } from "@/lib/core/web/paging";
import { readThemes } from "../labels/theme-names";
import { NEWEST_FIRST } from "../lists";
import { useCase } from "../use-case";
import { describeMarks, oneForEachOutput } from "./examples";
import { visibleMarks } from "./marks";
import { themeRates } from "./rates";

const EXAMPLES_OF_A_PROPOSAL = 3;

/** The names to choose from while labelling. They say nothing of any output. */
export const listThemeNames = useCase({
  permission: "review.read",
  input: z.strictObject({}),
  async run(_, { db, teamId }) {
    const where = { teamId, sameAsId: null, isProposal: false, archivedAt: null };
    return (await db.theme.findMany({ where, orderBy: { name: "asc" } })).map(({ name }) => name);
  },
});

/** What goes wrong, most often first, and the themes that a model has proposed. */
export const listThemes = useCase({
  permission: "evaluation.read",
  input: listQuery.extend({ sampleId: id.optional() }),
  async run({ search, archived, page, sampleId }, context) {
    const { db, teamId } = context;
    const names = await readThemes(db, teamId);
    const { rateOf, ...sampling } = await themeRates(context, names, sampleId);
    const all = await db.themeMark.findMany({ where: visibleMarks(context), orderBy: NEWEST_FIRST });
    const byTheme = groupBy(all, ({ themeId }) => names.withId(themeId)?.id);
    const marksOf = (themeId: string, isProposed: boolean) =>
      oneForEachOutput(
        (byTheme.get(themeId) ?? []).filter(({ source }) => (source === "proposed") === isProposed),
      );

    const counted = names.themes
      .filter(
        ({ name, isProposal, archivedAt }) =>
          !isProposal && !!archivedAt === archived && themeKey(name).includes(themeKey(search)),
      )
      .map((theme) => {
        const marks = marksOf(theme.id, false);
        const byPeople = marks.filter(({ source }) => source === "person");
        return {
          id: theme.id,
          name: theme.name,
          rate: rateOf(theme),
          byPeople: byPeople.length,
          byModel: marks.length - byPeople.length,
          mark: byPeople[0] ?? marks[0],
        };
      })
      .sort(
        (a, b) =>
          (b.rate?.figure ?? 0) - (a.rate?.figure ?? 0) || b.byPeople - a.byPeople || b.byModel - a.byModel,
      );
    const shown = slicePage(counted, page);
    const proposed = names.themes
      .map((theme) => ({ theme, marks: marksOf(theme.id, true) }))
      .filter(({ marks }) => marks.length > 0);
    const examples = await describeMarks(
      db,
      shown.flatMap(({ mark }) => mark ?? []),
      names,
    );
    const ofProposals = await describeMarks(
      db,
      proposed.flatMap(({ marks }) => marks.slice(0, EXAMPLES_OF_A_PROPOSAL)),
      names,
    );

    return {
      ...sampling,
      total: counted.length,
      rows: shown.map(({ mark: _, ...row }) => ({
        ...row,
        example: examples.find(({ themeId }) => themeId === row.id),
      })),
      proposals: proposed.map(({ theme: { id, name, isProposal }, marks }) => ({
        id,
        name,
        isNew: isProposal,
        outputs: marks.length,
        examples: ofProposals.filter(({ themeId }) => themeId === id),
      })),
    };
  },
});
