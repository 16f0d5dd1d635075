import { latch } from "../support/provider";
import { expect, test } from "./fixtures";
import {
  addAgent,
  addConnection,
  addEvaluator,
  field,
  heading,
  importCases,
  launch,
  openForm,
  openSection,
  press,
  upload,
  verdict,
} from "./steps";

const CASES = upload("cases.csv", "id,question,expected\na,One,1\nb,Two,2");

const selected = (page, label) => field(page, label).locator("option:checked");
const evaluator = (page, name) => page.getByRole("listitem").filter({ hasText: name });
const template = (page) => page.getByRole("combobox", { name: "Template" });
const newExperiment = (page) => openForm(page, "Experiments", "New experiment");

async function open(page, section, name) {
  await openSection(page, section);
  await page.getByRole("link", { name, exact: true }).click();
  await expect(heading(page, name)).toBeVisible();
}

async function archive(page, section, name) {
  await open(page, section, name);
  await press(page, "Archive");
  await expect(page.getByRole("button", { name: "Restore", exact: true })).toBeVisible();
}

async function givenParts(page, provider) {
  await importCases(page, "Used", CASES);
  await addConnection(page, "Models", { url: provider.url });
  await addAgent(page, "Bot");
  await addEvaluator(page, "Right");
}

async function saveTemplate(page) {
  await press(page, "Save as a template");
  await field(page, "Template name").fill("Nightly");
  await press(page, "Save");
}

test("a launch begins with what was last used or is on screen, and keeps what is typed", async ({
  admin: page,
  provider,
}) => {
  await givenParts(page, provider);
  await addEvaluator(page, "Newer");

  await newExperiment(page);
  await expect(evaluator(page, "Newer").getByText("Primary", { exact: true })).toBeVisible();
  await evaluator(page, "Right").getByRole("checkbox").check();
  await expect(evaluator(page, "Right").getByText("Primary", { exact: true })).toBeVisible();
  await evaluator(page, "Newer").getByRole("checkbox").uncheck();
  await field(page, "Name").fill("Half typed");
  await openSection(page, "Datasets");
  await page.reload();
  await newExperiment(page);
  await expect(field(page, "Name")).toHaveValue("Half typed");

  // Until the experiment's page comes, the form shows what was launched.
  const nextPage = latch();
  await page.route(/experiments\/[\da-f-]{36}/, (route) => nextPage.opened.then(() => route.continue()));
  await press(page, "Launch");
  await expect.poll(() => page.evaluate(() => JSON.stringify(localStorage))).not.toContain("Half typed");
  await expect(field(page, "Name")).toHaveValue("Half typed");
  nextPage.open();
  await page.waitForURL(/experiments\/[\da-f-]{36}/);

  await importCases(page, "Other", CASES);
  await page.getByRole("link", { name: "New experiment" }).click();
  await expect(selected(page, "Dataset")).toHaveText("Other (2 cases)");
  await expect(field(page, "Name")).toHaveValue("");
  await press(page, "Start over");
  await expect(selected(page, "Dataset")).toHaveText("Used (2 cases)");

  await open(page, "Agents", "Bot");
  await field(page, "System prompt").fill("Take care.");
  await press(page, "Save agent");
  await page.getByRole("link", { name: "Test against #1" }).click();
  await expect(selected(page, "Candidate")).toHaveText("Bot #2 (latest)");
  await expect(selected(page, "Dataset")).toHaveText("Used (2 cases)");
  await expect(evaluator(page, "Right").getByRole("checkbox")).toBeChecked();
  await expect(evaluator(page, "Newer").getByRole("checkbox")).not.toBeChecked();

  await evaluator(page, "Newer").getByRole("checkbox").check();
  await press(page, "Make primary: Newer");
  await expect(evaluator(page, "Newer").getByText("Primary", { exact: true })).toBeVisible();
});

test("a launch keeps its agents when one is edited, and is made once after a lost reply and a reload", async ({
  admin: page,
  provider,
}) => {
  await givenParts(page, provider);
  await addAgent(page, "Rival");
  await addAgent(page, "Unrelated");
  await newExperiment(page);
  await field(page, "Baseline").selectOption({ label: "Bot" });
  await field(page, "Candidate").selectOption({ label: "Rival" });
  for (const name of ["Rival", "Unrelated"]) {
    await open(page, "Agents", name);
    await field(page, "System prompt").fill(`Be ${name}.`);
    await press(page, "Save agent");
    await expect(page.getByText("Snapshot #2, the latest")).toBeVisible();
  }
  await newExperiment(page);
  await expect(selected(page, "Baseline")).toHaveText("Bot");
  await expect(selected(page, "Candidate")).toHaveText("Rival #2 (latest)");

  await page.route("**/experiments/new*", (route) =>
    route.request().method() === "POST" ? route.fetch().then(() => route.abort()) : route.continue(),
  );
  await press(page, "Launch");
  await expect(page.getByText("Assay cannot be reached")).toBeVisible();
  await page.unrouteAll({ behavior: "wait" });
  await page.reload();
  await press(page, "Launch");
  await page.waitForURL(/compare/);
  await openSection(page, "Experiments");
  await expect(page.getByRole("row").filter({ hasText: "Used" })).toHaveCount(2);
});

test("what a template needs and is archived is named and restored, and the template can be too", async ({
  admin: page,
  provider,
}) => {
  await givenParts(page, provider);
  await newExperiment(page);
  await saveTemplate(page);
  await expect(page.getByText("Saved Nightly as version 1")).toBeVisible();
  await archive(page, "Agents", "Bot");
  await archive(page, "Connections", "Models");
  await archive(page, "Evaluators", "Right");
  await page.getByRole("link", { name: "Rules" }).click();
  await expect(page.getByText(/The evaluator .Right. is archived, so its rules/)).toBeVisible();

  await newExperiment(page);
  await template(page).selectOption("Nightly, version 1");
  await press(page, "Archive");
  const launchButton = page.getByRole("button", { name: "Launch" });
  for (const name of ["Nightly", "Bot", "Models", "Right"]) {
    await expect(launchButton).toBeDisabled();
    await press(page, `Restore ${name}`);
    await expect(page.getByRole("button", { name: `Restore ${name}` })).toHaveCount(0);
  }
  await expect(selected(page, "Baseline")).toHaveText("Bot");
  await expect(evaluator(page, "Right").getByRole("checkbox")).toBeChecked();
  await expect(launchButton).toBeEnabled();
});

test("an agent's and a judge's archived connection is named, and can be restored there", async ({
  admin: page,
  provider,
}) => {
  await givenParts(page, provider);
  await addEvaluator(page, "Kind", { kind: "Judge", fields: { Rubric: "It is kind." } });
  await addConnection(page, "Spare", { url: provider.url });

  for (const [section, name] of [
    ["Agents", "Bot"],
    ["Evaluators", "Kind"],
  ]) {
    await archive(page, "Connections", "Models");
    await open(page, section, name);
    await expect(selected(page, "Connection")).toHaveText("Models (archived)");
    await press(page, "Restore Models");
    await expect(selected(page, "Connection")).toHaveText("Models");
    await expect(page.getByText("is archived")).toHaveCount(0);
  }
});

test("a template that is saved from an older copy is not accepted in silence", async ({
  admin: page,
  provider,
}) => {
  await givenParts(page, provider);
  await newExperiment(page);
  await saveTemplate(page);
  await template(page).selectOption("Nightly, version 1");

  const other = await page.context().newPage();
  await other.goto(page.url());
  await field(other, "Repetitions").fill("3");
  await expect(other.getByText("This will make 6 calls")).toBeVisible();
  await saveTemplate(other);
  await expect(other.getByText("Saved Nightly as version 2")).toBeVisible();
  await other.close();

  await field(page, "Repetitions").fill("2");
  await saveTemplate(page);
  await expect(page.getByRole("dialog")).toContainText("Someone saved version 2");
  await expect(page.locator("option", { hasText: "Nightly, version 2" })).toBeAttached();
  await page.getByRole("button", { name: "Save", exact: true }).click();
  await expect(page.getByText("Saved Nightly as version 3")).toBeVisible();
});

test("a launch offers to reuse the baseline and to stop early, and the comparison to run the rest", async ({
  admin: page,
  provider,
}) => {
  const rows = Array.from({ length: 80 }, (_, n) => `c${n},q${n},q${n}`);
  await importCases(page, "Many", upload("cases.csv", ["id,question,expected", ...rows].join("\n")));
  await addConnection(page, "Models", { url: provider.url });
  await addAgent(page, "Old", { fields: { Prompt: "No {{question}}" } });
  await addAgent(page, "New");
  await addEvaluator(page, "Right");
  await launch(page, { baseline: "Old" });
  await expect(page.getByText("Finished", { exact: true })).toBeVisible();

  await newExperiment(page);
  await field(page, "Candidate").selectOption({ label: "New" });
  await expect(page.getByLabel(/Reuse the baseline's outputs\s*80 of 80, the oldest from/)).toBeChecked();
  await page.getByLabel("Stop once it is settled").check();
  await expect(page.getByText("This will make at most 80 calls")).toBeVisible();
  await press(page, "Launch");

  await expect(verdict(page)).toContainText("Settled after 30 of 80 cases.");
  await expect(page.getByRole("region", { name: "Baseline" })).toContainText("30 outputs from");
  await press(page, "Run the other 50 cases");
  await expect(verdict(page)).toContainText("on 80 cases");
  expect(provider.requests).toHaveLength(160);
});
