// Finds the scenario and the user of each row in a file of labels. It only reads, so it needs no lock.
import { ERASED } from "@/lib/core/erasure/erased";
import { invalid } from "@/lib/core/errors";
import { asText, parseJson } from "@/lib/core/values/json";
import { preview, quote } from "@/lib/core/values/text";
import type { LabelRow } from "@/lib/files/labels";
import type { Db, Scenario } from "@/lib/platform/database/client";
import { readOutputs } from "../../attempts/read-outputs";
import { chunksOf } from "../../chunks";
import { storedForms } from "../../traces/team-masks";
import type { OpenedReview } from "../find-review";
import { scenarioIdsOf } from "../scenario-ids";
import { checkSides } from "./append-labels";
import { userFinder, type NamedRater } from "./named-raters";

export interface MatchedLabel extends LabelRow, NamedRater {
  scenario: Scenario;
}

/** How many outputs are held in memory at once. */
const CHECKED_AT_ONCE = 100;

/** Refuses a passage of an output whose quote is not where it says. */
async function checkPassages(db: Db, labels: MatchedLabel[]): Promise<void> {
  const quoting = labels.flatMap(({ scenario, content: { highlights = [] }, place }) => {
    const passages = highlights.flatMap(({ passage, side }) =>
      passage?.part === "output" ? { ...passage, side } : [],
    );
    return passages.length > 0 ? { ...scenario, passages, place } : [];
  });

  for (const chunk of chunksOf(quoting, CHECKED_AT_ONCE))
    for (const { target, stored, other } of await readOutputs(db, chunk, ["output"]))
      for (const { start, end, quote: quoted, side } of target.passages) {
        const text = asText(parseJson((side === "B" ? other : stored)?.output ?? "null"));
        if (quoted !== ERASED && [...text].slice(start, end).join("") !== quoted)
          throw invalid(
            `On ${target.place}, the output does not have ${quote(preview(quoted))} from ${start} to ${end}. Count code points, from 0.`,
          );
      }
}

/** The scenarios that have an output, each by its repetition and the id that a file gives it. */
async function scenariosByCase(db: Db, review: OpenedReview): Promise<Map<string, Scenario>> {
  const idOf = await scenarioIdsOf(db, review);
  const byCase = new Map<string, Scenario>();
  for (const chunk of chunksOf(await db.scenario.findMany({ where: { reviewId: review.id } })))
    for (const { target, stored } of await readOutputs(db, chunk, ["caseId", "repetition", "status"]))
      if (stored.status === "succeeded") byCase.set(`${stored.repetition} ${idOf(target, stored)}`, target);
  return byCase;
}

/** Refuses the file if any row does not fit an output of the review. */
export async function matchLabels(db: Db, review: OpenedReview, rows: LabelRow[]): Promise<MatchedLabel[]> {
  const byCase = await scenariosByCase(db, review);
  const userNamed = await userFinder(db, review.teamId);
  const labels: MatchedLabel[] = [];
  for (const row of rows) {
    const { place, caseId, repetition, content } = row;
    const withId = (id: string) => byCase.get(`${repetition} ${id}`);
    const scenario =
      withId(caseId) ?? (await storedForms(db, review.teamId, caseId)).map(withId).find(Boolean);
    if (!scenario) throw invalid(`The id ${quote(caseId)} on ${place} has no output in this review.`);
    checkSides(review, content);
    labels.push({ ...row, scenario, userId: userNamed(row.rater) });
  }
  await checkPassages(db, labels);
  return labels;
}
