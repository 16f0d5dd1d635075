// What a reviewer does in the console.
import { expect } from "@playwright/test";
import { jsonLines, range } from "../support/files";
import { createReview, field, press, upload } from "./steps";

export const PHONE = { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true };

export const atScenario = (page, number) => expect(page.locator(`[data-scenario="${number}"]`)).toBeVisible();

export const choice = (scope, name) => scope.getByRole("radio", { name });

/** A review of `count` answers from a file. `questions` maps further questions to their kinds of answer. */
export function answersReview(page, count, { questions = {}, answer = "An answer", prepare } = {}) {
  const rows = range(count).map((n) => ({ id: `c${n + 1}`, question: `What is ${n + 1}*3*4?`, answer }));

  return createReview(page, "Answers", async () => {
    await page.getByRole("radio", { name: "A file" }).click();
    await field(page, "File of questions and answers").setInputFiles(upload("log.jsonl", jsonLines(rows)));
    await expect(field(page, "Use of answer")).toHaveValue("output");
    for (const [index, [name, type]] of Object.entries(questions).entries()) {
      await press(page, "Add a question");
      const question = page.getByRole("group", { name: `Question ${index + 2}` });
      await field(question, "Question").fill(name);
      await field(question, "Answer").selectOption(type);
    }
    await prepare?.();
  });
}

export async function label(scope, answer, note) {
  await choice(scope, answer).check();
  if (note) await field(scope, "Note").fill(note);
  await press(scope, "Save and next");
}
