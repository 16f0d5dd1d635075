import { PLACE_KEYS, subjectFields, type RecordKind } from "@/lib/core/erasure/schema";
import type { Section } from "@/lib/core/web/paths";
import type { Db } from "@/lib/platform/database/client";
import { useCase } from "../use-case";
import { countOccurrences, unerased, type TableOccurrences } from "./count-occurrences";
import { createEraser } from "./eraser";
import { checkSubject } from "./erasures";
import { attemptIdsByExperiment, caseIdsByDataset, findRecords, type Records } from "./find-records";

/** A page that shows some of a place's occurrences: one item of a section or, with no id, its list. */
interface Link {
  section: Section;
  id?: string;
  name?: string;
  count: number;
}

const MOST_LINKS = 8;

/** Links to the items that have the most. */
async function linksTo(
  section: Section,
  groups: [id: string, members: unknown[]][],
  namesOf: (where: { id: { in: string[] } }) => Promise<{ id: string; name: string }[]>,
): Promise<Link[]> {
  const largest = groups.toSorted(([, a], [, b]) => b.length - a.length).slice(0, MOST_LINKS);
  const items = await namesOf({ id: { in: largest.map(([id]) => id) } });
  return largest.flatMap(([id, { length }]) =>
    items.filter((item) => item.id === id).map(({ name }) => ({ section, id, name, count: length })),
  );
}

async function recordLinks(
  db: Db,
  { traces, revisions, attempts }: Records,
): Promise<Partial<Record<RecordKind, Link[]>>> {
  const latest = await db.productionTrace.findMany({
    where: { id: { in: traces.slice(0, 1000).map(({ id }) => id) }, spanCount: { gt: 0 } },
    orderBy: { startedAt: "desc" },
    take: MOST_LINKS,
  });
  return {
    traces: latest.map(({ otelId, inputPreview, name }) => ({
      section: "traces",
      id: otelId,
      count: 1,
      name: inputPreview || name || otelId,
    })),
    cases: await linksTo("datasets", caseIdsByDataset(revisions), (where) => db.dataset.findMany({ where })),
    outputs: await linksTo("experiments", attemptIdsByExperiment(attempts), async (where) => {
      const snapshot = { select: { number: true, agent: { select: { name: true } } } };
      const experiments = await db.experiment.findMany({ where, select: { id: true, name: true, snapshot } });
      return experiments.map(({ id, name, snapshot: { agent, number } }) => ({
        id,
        name: `${agent.name} #${number} on ${name}`,
      }));
    }),
  };
}

async function labelLinks(db: Db, { keys }: TableOccurrences): Promise<Link[]> {
  const ids = keys.map((key) => (JSON.parse(key) as { id: string }).id);
  const groups = await db.$queryRaw<{ reviewId: string; ids: string[] }[]>`
    SELECT "reviewId", array_agg(id::text) AS ids FROM "Label" WHERE id = ANY(${ids}::uuid[]) GROUP BY 1`;
  const byReview = groups.map((group): [string, string[]] => [group.reviewId, group.ids]);
  return linksTo("reviews", byReview, (where) => db.review.findMany({ where }));
}

function sectionLinks(tables: TableOccurrences[]): Link[] {
  const counts = new Map<Section, number>();
  for (const { section, keys } of tables)
    if (section) counts.set(section, (counts.get(section) ?? 0) + keys.length);
  return [...counts].map(([section, count]) => ({ section, count }));
}

/** Where a person occurs. It changes nothing, and stores nothing of the search. */
export const previewErasure = useCase({
  permission: "team.manage",
  input: subjectFields,
  async run(subject, context) {
    const { db, teamId } = context;
    await checkSubject(context, subject);
    const eraser = await createEraser(db, teamId, subject);
    const records = await findRecords(db, eraser);
    const { counts, tables } = await countOccurrences(db, eraser, records);

    const links = await recordLinks(db, unerased(records));
    const labels = tables.find(({ place }) => place === "labels");
    if (labels) links.labels = await labelLinks(db, labels);
    const places = PLACE_KEYS.filter((place) => counts[place] > 0).map((place) => ({
      place,
      count: counts[place],
      links: links[place] ?? sectionLinks(tables.filter((table) => table.place === place)),
    }));
    return { counts, places };
  },
});
