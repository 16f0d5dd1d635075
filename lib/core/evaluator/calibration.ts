import { optionLabels } from "../review/label";
import { booleanDefinition, passes, type Definition } from "../score/scores";
import { cohenKappa } from "../stats/agreement";
import { summarize } from "../stats/summarize";
import { groupBy } from "../values/group-by";

const PASS_FAIL = ["Pass", "Fail"];

export function categoriesOf(definition: Definition): string[] {
  return definition.options ? optionLabels(definition) : PASS_FAIL;
}

export function passCategory(value: number, definition: Definition): string {
  return passes(value, definition) ? "Pass" : "Fail";
}

/** The answer that more than half gave, if any. */
export function majorityOf(answers: string[]): string | undefined {
  return answers.find((answer) => answers.filter((other) => other === answer).length * 2 > answers.length);
}

export interface Judgement {
  caseKey: string;
  /** Undefined where people are split. */
  people: string | undefined;
  /** Undefined where the evaluator's verdict could not be read. */
  evaluator: string | undefined;
}

export function calibrate(judgements: Judgement[], categories: string[]) {
  const decided = judgements.filter(({ people }) => people !== undefined);
  const compared = decided.filter(({ evaluator }) => evaluator !== undefined);

  // Repetitions of one case tend to agree or disagree together, so the case is the unit of the interval.
  const byCase = [...groupBy(compared, ({ caseKey }) => caseKey).values()].map((group) =>
    group.map(({ people, evaluator }) => Number(people === evaluator)),
  );
  const { figure, interval } = summarize(byCase, booleanDefinition("Agreement"));

  return {
    ...cohenKappa(compared.map(({ people = "", evaluator = "" }) => [people, evaluator])),
    agreement: figure,
    interval,
    unreadable: decided.length - compared.length,
    split: judgements.length - decided.length,
    categories,
    /** People's answers are the rows. */
    confusion: categories.map((row) =>
      categories.map(
        (column) => compared.filter(({ people, evaluator }) => people === row && evaluator === column).length,
      ),
    ),
  };
}
