import { formatValue, optionLabels, stepsOf, type LabelValue } from "../review/label";
import type { Definition } from "../score/scores";
import { formatNumber } from "../values/format";

interface Answer {
  label: string;
  /** The attempts that were given this answer, by every rater where there are several. */
  count: number;
  /** The attempts that only some of their raters gave this answer. */
  split: number;
  /** From 0 to 1. As in a series' figure, raters are averaged, then repetitions, and every case weighs the same. */
  share: number;
}

export type Distribution = Answer[];

/** For each case, its repetitions, and for each of those a value from every rater. */
export type ValuesByCase = LabelValue[][][];

const BINS = 5;

/** Each answer or else each fifth of the range, with a test of whether a value belongs to it. */
function binsOf(definition: Definition): { label: string; has(value: LabelValue): boolean }[] {
  const choices: LabelValue[] =
    definition.type === "boolean" ? [true, false] : (stepsOf(definition) ?? optionLabels(definition));
  if (choices.length > 0)
    return choices.map((choice) => ({
      label: formatValue(choice),
      has: (value) => (Array.isArray(value) ? value.some((part) => part === choice) : value === choice),
    }));

  const min = definition.min ?? 0;
  const width = ((definition.max ?? 0) - (definition.min ?? 0)) / BINS;
  if (width === 0) return [{ label: formatNumber(min), has: () => true }];

  return Array.from({ length: BINS }, (_, bin) => ({
    label: `${formatNumber(min + bin * width)} to ${bin < BINS - 1 ? "under " : ""}${formatNumber(min + (bin + 1) * width)}`,
    has: (value) => Math.min(BINS - 1, Math.floor((Number(value) - min) / width + 1e-9)) === bin,
  }));
}

/** How often each answer, or each fifth of the range, was given. */
export function distributionOf(definition: Definition, cases: ValuesByCase): Distribution {
  const answered = cases
    .map((repetitions) => repetitions.filter((values) => values.length > 0))
    .filter((repetitions) => repetitions.length > 0);

  return binsOf(definition).map(({ label, has }) => {
    let count = 0;
    let split = 0;
    let weight = 0;
    for (const repetitions of answered) {
      for (const values of repetitions) {
        const part = values.filter(has).length / values.length;
        if (part === 1) count++;
        else if (part > 0) split++;
        weight += part / repetitions.length;
      }
    }
    return { label, count, split, share: weight / (answered.length || 1) };
  });
}
