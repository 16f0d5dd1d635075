import {
  cohenKappa,
  krippendorffAlpha,
  type Level,
  type PairAgreement,
  type Rating,
} from "../stats/agreement";
import { distributionOf } from "../stats/distribution";
import { sum } from "../stats/moments";
import type { Field, LabelValue } from "./label";
import { leadingLabels, valuesFor, type Standing } from "./standing";

/** A scenario's labels, with the case that it is a repetition of. */
export interface LabelledScenario extends Standing {
  caseKey: string;
}

interface AnswerShare {
  label: string;
  /** The scenarios that were settled on this answer, or on which every rater gave it. */
  count: number;
  /** Those on which only some raters gave it. */
  split: number;
  /** From 0 to 1, counted as a series is: raters are averaged, then repetitions, and every case weighs the same. */
  share: number;
}

export interface FieldReport {
  field: Field;
  /** How many labels answer it. A settlement counts in place of the ratings that it settles. */
  answers: number;
  /** How many scenarios have an answer. */
  scenarios: number;
  distribution: AnswerShare[];
  /** Of the raters' own labels, whatever was settled. */
  alpha: { value: number | null; level: Level; scenarios: number };
  pairs: (PairAgreement & { raterIds: [string, string] })[];
}

const asRating = (value: LabelValue): Rating => (typeof value === "number" ? value : JSON.stringify(value));

function pairsOf(field: Field, standings: Standing[]): FieldReport["pairs"] {
  const shared = new Map<string, { raterIds: [string, string]; ratings: [Rating, Rating][] }>();

  for (const { ratings } of standings) {
    const answers = ratings.flatMap((label) =>
      valuesFor(field, [label]).map((value) => ({ id: label.raterId, rating: asRating(value) })),
    );
    for (const a of answers) {
      for (const b of answers.filter(({ id }) => id > a.id)) {
        const pair = shared.get(a.id + b.id) ?? { raterIds: [a.id, b.id], ratings: [] };
        pair.ratings.push([a.rating, b.rating]);
        shared.set(a.id + b.id, pair);
      }
    }
  }
  return [...shared.values()].map(({ raterIds, ratings }) => ({ raterIds, ...cohenKappa(ratings) }));
}

function sharesOf(field: Field, answered: { caseKey: string; values: LabelValue[] }[]): AnswerShare[] {
  const repetitions = new Map<string, number>();
  for (const { caseKey } of answered) repetitions.set(caseKey, (repetitions.get(caseKey) ?? 0) + 1);

  const shares = distributionOf(field, []).map(({ label }) => ({ label, count: 0, split: 0, share: 0 }));
  for (const { caseKey, values } of answered) {
    const given = distributionOf(field, values);
    for (const [index, answer] of shares.entries()) {
      const part = (given[index]?.count ?? 0) / values.length;
      if (part === 1) answer.count++;
      else if (part > 0) answer.split++;
      answer.share += part / (repetitions.get(caseKey) ?? 1);
    }
  }
  return shares.map((answer) => ({ ...answer, share: answer.share / (repetitions.size || 1) }));
}

/** How a question was answered, and how far raters agree on it. Not for text. */
export function reportOn(field: Field, standings: LabelledScenario[]): FieldReport {
  const answered = standings
    .map((standing) => ({ caseKey: standing.caseKey, values: valuesFor(field, leadingLabels(standing)) }))
    .filter(({ values }) => values.length > 0);
  const units = standings
    .map(({ ratings }) => valuesFor(field, ratings).map(asRating))
    .filter((unit) => unit.length > 1);
  const level = field.type === "integer" ? "ordinal" : field.type === "decimal" ? "interval" : "nominal";

  return {
    field,
    answers: sum(answered.map(({ values }) => values.length)),
    scenarios: answered.length,
    distribution: sharesOf(field, answered),
    alpha: { value: krippendorffAlpha(units, level), level, scenarios: units.length },
    // Kappa counts exact matches, which decimals hardly have.
    pairs: field.type === "decimal" ? [] : pairsOf(field, standings),
  };
}
