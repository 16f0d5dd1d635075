import { expect, test } from "../e2e/fixtures";
import {
  addAgent,
  addConnection,
  field,
  heading,
  importCases,
  launch,
  openForm,
  press,
  verdict,
} from "../e2e/steps";
import { says } from "../support/provider";
import { referenceJson, referencePath, referenceRecords } from "./data";

test("PandaLM shows its annotators' agreement, and its judge's with them", async ({
  admin: page,
  provider,
}) => {
  await importCases(page, "PandaLM", referencePath("data/pandalm/cases.jsonl"));
  for (const side of ["a", "b"])
    await addAgent(page, `Side ${side}`, {
      kind: "Recorded",
      file: referencePath(`data/pandalm/outputs-${side}.jsonl`),
    });
  await launch(page, { baseline: "Side a", candidate: "Side b" });

  await page.getByRole("link", { name: "Review side by side" }).click();
  await field(page, "Name").fill("PandaLM");
  await field(page, "Labels for each scenario").fill("3");
  await press(page, "Create review");
  await page.getByText("Import labels made elsewhere").click();
  await field(page, "File of labels").setInputFiles(referencePath("data/pandalm/labels.jsonl"));

  await expect(page.getByText("2,997 of 2,997 labels")).toBeVisible();
  await expect(page.getByText("Krippendorff's alpha 0.864 (nominal), on 999 scenarios")).toBeVisible();
  await expect(page.getByRole("table", { name: "Agreement" }).getByRole("row")).toContainText([
    "Pair",
    "rater-1 and rater-2912 of 9990.852",
    "rater-1 and rater-3928 of 9990.879",
    "rater-2 and rater-3917 of 9990.862",
  ]);

  await page.getByRole("link", { name: "Side b against Side a" }).click();
  await expect(verdict(page)).toContainText("on 999 cases");
  await expect(page.getByRole("row", { name: "Preferred" })).toContainText(
    "provisional, 999 of 999 · B's win rate",
  );
  const comparison = page.url();

  const choices = new Map(
    referenceRecords("data/pandalm/judge-gpt-3.5.jsonl").map(({ id, choice }) => [id, choice]),
  );
  provider.answer = ({ prompt }) => {
    const choice = choices.get(/Case (\S+)\./.exec(prompt)[1]);
    return choice === null ? "Both have their merits." : says({ choice });
  };
  await addConnection(page, "Replay", { url: provider.url });
  await openForm(page, "Evaluators", "New evaluator");
  await page.getByRole("radio", { name: "Judge" }).click();
  await field(page, "Name").fill("Better");
  await field(page, "Rubric").fill("Case {{caseId}}. Which follows the instruction better?");
  await field(page, "It gives").selectOption("pairwise");
  await page.getByLabel("Ask in one order only").check();
  await press(page, "Save evaluator");
  await expect(heading(page, "Better")).toBeVisible();
  const evaluator = page.url();

  await page.goto(comparison);
  await press(page, "Judge side by side");
  await press(page, "Grade");
  await expect(page.getByRole("row", { name: "Evaluator, version 1" })).toBeVisible({ timeout: 90_000 });
  expect(provider.requests).toHaveLength(999);

  await page.goto(`${evaluator}/calibration`);
  const report = page.getByRole("region", { name: "Agreement" });
  for (const text of ["697 of 974", "71.6% (68.6% to 74.3%)", "0.493", "25 unreadable"])
    await expect(report).toContainText(text);
  const { counts } = referenceJson("data/pandalm/expected.json").judge.confusion;
  await expect(report.locator("tbody td")).toHaveText(counts.flat().map(String));
  await expect(page.getByRole("heading", { name: "277 disagreements" })).toBeVisible();
});
