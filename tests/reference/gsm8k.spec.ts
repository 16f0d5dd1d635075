import { expect, test } from "../e2e/fixtures";
import { addAgent, addEvaluator, importCases, launch, upload, verdict } from "../e2e/steps";
import { referenceJson, referencePath, referenceText } from "./data";

test("GSM8K gives the published figures, and its first 200 cases are unclear", async ({ admin: page }) => {
  const cases = referenceText("data/gsm8k/cases.jsonl");
  await importCases(page, "All", upload("cases.jsonl", cases));
  await importCases(page, "First", upload("cases.jsonl", cases.split("\n").slice(0, 200).join("\n")));
  for (const system of ["175b-finetuning", "6b-verification"]) {
    await addAgent(page, system, {
      kind: "Recorded",
      file: referencePath(`data/gsm8k/outputs-${system}.jsonl`),
    });
  }
  const fields = { "Extract with a pattern": referenceJson("data/gsm8k/expected.json").answer_regex };
  await addEvaluator(page, "Correct", { check: "Is the number", fields });
  const arms = { baseline: "175b-finetuning", candidate: "6b-verification" };

  await launch(page, { dataset: "All (1,319 cases)", ...arms });
  await expect(verdict(page)).toHaveAttribute("data-verdict", "better");
  await expect(verdict(page).getByRole("heading")).toHaveText(
    "6b-verification is better: +4.3 points (1.5 to 7.1) on 1,319 cases",
  );
  await expect(page.getByRole("table", { name: "Scores" })).toContainText(
    "34.7%458 of 1,31939.0%515 of 1,319+4.32 points1.51 to 7.15",
  );
  await expect(page.getByRole("radio")).toHaveText([
    "All 1,319",
    "Regressions 152",
    "Improvements 209",
    "Unchanged 958",
  ]);

  await launch(page, { dataset: "First (200 cases)", ...arms });
  await expect(verdict(page)).toHaveAttribute("data-verdict", "unclear");
  await expect(page.getByRole("table", { name: "Scores" })).toContainText(
    "32.5%65 of 20037.5%75 of 200+5.00 points−1.98 to 12.06",
  );
});
