import { cellsReader, hasSeries } from "@/lib/core/compare/arm";
import { compareOn, jointInfo } from "@/lib/core/compare/compare-arms";
import type { SeriesComparison } from "@/lib/core/compare/compare-series";
import { alphaOf } from "@/lib/core/compare/early-stop";
import { pairCases } from "@/lib/core/compare/pairing";
import { comparisonQuery, grouping } from "@/lib/core/compare/schema";
import { fieldsIn } from "@/lib/core/dataset/columns";
import { figureSign } from "@/lib/core/score/scores";
import { asText, own, parseTypedJson, type JsonObject } from "@/lib/core/values/json";
import { compareIds, preview } from "@/lib/core/values/text";
import { isBlank } from "@/lib/files/table";
import type { Db, Experiment, Prisma } from "@/lib/platform/database/client";
import { CHUNK } from "../chunks";
import { DETACHED } from "../datasets/detached-revisions";
import { findVersion } from "../datasets/find-dataset";
import { inVersion, nextPosition } from "../datasets/revisions";
import { LATEST_VERSION } from "../lists";
import { useCase } from "../use-case";
import { loadStopped } from "./load-comparison";

export const BY_SLICE = "slice";

const UNSET = "(none)";

/** More groups than this have intervals too wide to read, so only the largest are shown. */
const MOST_GROUPS = 30;

function slicesOf(db: Db, datasetId: string) {
  return db.slice.findMany({ where: { datasetId, archivedAt: null }, include: LATEST_VERSION });
}

/** Each group's case ids. A case is in every slice that lists it, and in one group for each item of a list. */
export async function groupsOf(
  db: Db,
  { id: experimentId, datasetId, datasetVersion }: Experiment,
  by: string,
): Promise<Map<string, Set<string>>> {
  if (by === BY_SLICE) {
    const slices = await slicesOf(db, datasetId);
    return new Map(slices.map(({ name, versions }) => [name, new Set(versions[0]?.caseIds)]));
  }

  const [field = ""] = fieldsIn([by], "metadata");
  const groups = new Map<string, Set<string>>();
  const end = await nextPosition(db, datasetId);
  for (let from = 0; from < end; from += 5 * CHUNK) {
    const position = { gte: from, lt: from + 5 * CHUNK };
    const read = (where: Prisma.CaseRevisionWhereInput) =>
      db.caseRevision.findMany({ where: { ...where, position }, select: { caseId: true, metadata: true } });
    // A case that the experiment brought with it replaces the dataset version's case of that id.
    const revisions = [
      ...(await read(inVersion(datasetId, datasetVersion))),
      ...(await read({ datasetId, ...DETACHED, attempts: { some: { experimentId } } })),
    ];
    for (const [caseId, metadata] of new Map(revisions.map((row) => [row.caseId, row.metadata]))) {
      const values = [own(parseTypedJson(metadata) as JsonObject, field)]
        .flat()
        .filter((value) => !isBlank(value));
      for (const name of values.length > 0 ? values.map((value) => preview(asText(value))) : [UNSET])
        groups.set(name, (groups.get(name) ?? new Set<string>()).add(caseId));
    }
  }
  return groups;
}

async function groupingsOf(db: Db, { teamId, datasetId, datasetVersion }: Experiment) {
  const { columns } = await findVersion(db, teamId, datasetId, datasetVersion);
  const hasSlices = (await db.slice.count({ where: { datasetId, archivedAt: null } })) > 0;
  return [
    ...(hasSlices ? [{ value: BY_SLICE, label: "By slice" }] : []),
    ...fieldsIn(columns, "metadata").map((field) => ({ value: `metadata.${field}`, label: `By ${field}` })),
  ];
}

/** The primary score's difference within each group of cases, the worst first. */
export const compareGroups = useCase({
  permission: "evaluation.read",
  input: comparisonQuery.extend({ by: grouping.optional() }),
  async run({ by: wanted, ...query }, context) {
    const { db } = context;
    const { baseline, focus, candidates, primary } = await loadStopped(context, query);
    const choices = await groupingsOf(db, focus.experiment);
    const by = (choices.find(({ value }) => value === wanted) ?? choices[0])?.value;
    const own = focus.evidence.series.find(({ key }) => key === primary?.key);
    if (!by || !own || !hasSeries(baseline.evidence, own.key)) return { choices, by, groups: [], omitted: 0 };

    const info = jointInfo(own, baseline.evidence);
    const cellsOf = cellsReader(baseline.evidence, focus.evidence, info.key);
    const pairs = new Map(
      pairCases(baseline.evidence.cases, focus.evidence.cases).paired.map((sides) => [
        sides[0].caseId,
        sides,
      ]),
    );
    const filled = [...(await groupsOf(db, focus.experiment, by))]
      .map(([name, caseIds]) => ({
        name,
        cases: [...caseIds].flatMap((id) => {
          const sides = pairs.get(id);
          return sides ? [cellsOf(sides)] : [];
        }),
      }))
      .filter(({ cases }) => cases.length > 0)
      .sort((a, b) => b.cases.length - a.cases.length || compareIds(a.name, b.name));

    const shown = filled.slice(0, MOST_GROUPS);
    const slices = by === BY_SLICE ? await slicesOf(db, focus.experiment.datasetId) : [];
    // Among many groups one will look different by luck, so each interval is widened for their number.
    const groups = shown.map(({ name, cases }) => {
      const comparison = compareOn(
        info,
        cases,
        alphaOf(focus.evidence.earlyStop) / candidates.length / shown.length,
      );
      const isBiased = slices.some((slice) => slice.name === name && slice.versions[0]?.isBiased);
      return {
        name,
        isBiased,
        ...comparison,
        verdict: isBiased ? ("incomplete" as const) : comparison.verdict,
      };
    });
    const gain = ({ estimate }: SeriesComparison) =>
      (estimate?.difference ?? 0) * figureSign(info.definition);
    return {
      choices,
      by,
      groups: groups.sort((a, b) => Number(a.isBiased) - Number(b.isBiased) || gain(a) - gain(b)),
      omitted: filled.length - shown.length,
    };
  },
});
