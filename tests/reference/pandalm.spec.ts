import { expect, test } from "../e2e/fixtures";
import { addAgent, field, importCases, launch, press, verdict } from "../e2e/steps";
import { referencePath } from "./data";

test("PandaLM, imported as a pairwise review, shows its annotators' agreement", async ({ admin: page }) => {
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
});
