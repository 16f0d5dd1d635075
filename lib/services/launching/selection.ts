import type { Case } from "@/lib/core/case/cases";
import { findExpected } from "@/lib/core/dataset/column-names";
import { fieldsIn } from "@/lib/core/dataset/columns";
import { invalid } from "@/lib/core/errors";
import { quote } from "@/lib/core/values/text";
import type { DryRun } from "@/lib/engine/readiness";
import { addToSurvey, emptySurvey, type Survey } from "@/lib/engine/survey";
import type { Db, SliceVersion } from "@/lib/platform/database/client";
import { findVersion } from "../datasets/find-dataset";
import { caseOf, findRevisions, revisionsOf } from "../datasets/revisions";

/** The version, narrowed to the slice if there is one. An empty selection is an error, never a pass. */
export async function selectionOf(
  db: Db,
  teamId: string,
  datasetId: string,
  number: number | undefined,
  slice: SliceVersion | null,
) {
  const version = await findVersion(db, teamId, datasetId, number);
  if (version.caseCount === 0)
    throw invalid(`${version.dataset.name} has no cases. Import some first.`, "datasetId");
  if (!slice) return { ...version, slice };

  const caseCount = (await findRevisions(db, datasetId, version.version, slice.caseIds)).size;
  if (caseCount === 0) throw invalid(`Version ${version.version} has none of this slice's cases.`, "sliceId");
  return { ...version, slice, caseCount };
}

export type Selection = Awaited<ReturnType<typeof selectionOf>>;

/** Warns of an input column that looks like the answer, which it may be if the first import gave it that role. */
export function answerNotes({ columns }: Selection): string[] {
  const field = columns.includes("expected") ? undefined : findExpected(fieldsIn(columns, "input"));
  return field
    ? [
        `Agents see the input field ${quote(field)}. If that is the expected answer, import the file into a new dataset.`,
      ]
    : [];
}

interface SurveyTarget {
  tryOn(item: Case): DryRun;
}

type Surveyed<Group> = Group extends (infer Item)[] ? (Item & { survey: Survey })[] : never;

/** Dry-runs every group of agents or evaluators in one read of the cases. */
export async function survey<Groups extends SurveyTarget[][]>(
  db: Db,
  { dataset, version, slice }: Selection,
  ...groups: Groups
) {
  const surveyed = groups.map((subjects) =>
    subjects.map((subject) => ({ ...subject, survey: emptySurvey() })),
  );
  const all = surveyed.flat();

  for await (const revisions of revisionsOf(db, dataset.id, version, slice?.caseIds)) {
    for (const item of revisions.map(caseOf)) {
      for (const { tryOn, survey } of all) addToSurvey(survey, item, tryOn(item));
    }
  }
  return surveyed as { [Index in keyof Groups]: Surveyed<Groups[Index]> };
}
