import { echoCases, jsonLines } from "../support/files";
import { says, startProvider } from "../support/provider";
import { expect, test } from "./fixtures";
import {
  addAgent,
  addConnection,
  addEvaluator,
  createReview,
  expectAccessibleBothWays,
  field,
  heading,
  importCases,
  invite,
  launch,
  openForm,
  openSection,
  press,
  tab,
  upload,
} from "./steps";

const evaluatorTab = (page, name) =>
  page.getByRole("navigation", { name: "Evaluator" }).getByRole("link", { name }).click();

/** The server acts on the next such request, and the page never hears of it. */
async function loseReply(page, matches) {
  let isLost = false;
  await page.route("**/*", async (route) => {
    if (isLost || !matches(route.request())) return route.fallback();
    isLost = true;
    await route.fetch();
    await route.abort();
  });
}

async function importLabels(page, text) {
  await page.reload();
  await page.getByText("Import labels made elsewhere").click();
  await field(page, "File of labels").setInputFiles(upload("labels.csv", text));
  await expect(page.getByText(/^Imported \d+ label/)).toBeVisible();
}

test("a review is carried on after its connection has moved", async ({ admin: page, provider }) => {
  const moved = await startProvider();
  provider.answer = () => ({ body: { text: "From the old address" } });
  moved.answer = () => ({ body: { text: "From the new address" } });
  await importCases(page, "Echo", upload("cases.jsonl", jsonLines(echoCases(2))));
  await addConnection(page, "App", { url: provider.url, kind: "HTTP app" });
  await addAgent(page, "Bot", { kind: "HTTP app", fields: { "Output field": "text" } });
  const overview = await createReview(page, "On demand");
  async function run(number) {
    await page.goto(`${overview}/scenarios`);
    await press(page, `Annotate scenario ${number}`);
    await press(page.getByRole("dialog"), "Run");
  }
  await run(1);
  await expect(page.getByRole("dialog")).toContainText("From the old address");

  await page.goto(overview);
  await openSection(page, "Connections");
  await page.getByRole("link", { name: "App" }).click();
  await expect(field(page, "Base URL")).toHaveValue(provider.url);
  await expect(page.getByText("A new address stops Run")).toBeHidden();
  await field(page, "Base URL").fill(moved.url);
  await expect(page.getByText("A new address stops Run in the review “On demand”")).toBeVisible();
  await press(page, "Save connection");
  await expect(page.getByText("Saved App")).toBeVisible();
  await run(2);
  await expect(page.getByText("Run works again once an editor has carried this review on")).toBeVisible();

  await page.goto(overview);
  await expectAccessibleBothWays(page);
  await page.getByRole("button", { name: "Carry on with snapshot #2" }).dblclick();
  await expect(page.getByText("Before its connection moved: Bot #1")).toBeVisible();
  await run(2);
  await expect(page.getByRole("dialog")).toContainText("From the new address");
  await moved.close();
});

test("an editor reads split scenarios, notes and a challenged settlement", async ({ admin: page }) => {
  await openForm(page, "Reviews", "New review");
  await field(page, "Name").fill("Log");
  await page.getByRole("radio", { name: "A file" }).click();
  const log = "id,question,answer\na,Where is my order?,On its way\nb,Can I pay later?,No\nc,Hello,Hi";
  await field(page, "File of questions and answers").setInputFiles(upload("log.csv", log));
  await expect(page.getByText("3 rows")).toBeVisible();
  await loseReply(page, (request) => request.url().endsWith("createReview"));
  await press(page, "Create review");
  await expect(page.getByText("Assay cannot be reached")).toBeVisible();
  await press(page, "Create review");
  await expect(heading(page, "Log")).toBeVisible();
  const overview = page.url();

  const header = "id,rater,kind,label,note\n";
  await importLabels(
    page,
    `${header}a,One,,yes,\na,Two,,no,It gives no date\nb,One,,yes,\nb,Two,,no,\nb,Lead,settlement,yes,`,
  );
  await expect(page.getByRole("list", { name: "Scores" })).toContainText(/75\.0%.*1 passed, 1 split/);
  await expect(page.getByRole("listitem").filter({ hasText: /^Yes/ })).toHaveText(/1 \+ 1 split\s*75\.0%/);
  await expect(page.getByText("It takes 30 scenarios with two labels")).toBeVisible();

  await importLabels(
    page,
    `${header}b,One,,no,"On second thought it is curt, and it does not say that instalments are on offer"`,
  );
  await tab(page, "Disagreements");
  await expect(page.getByRole("row", { name: "Settle again" })).toContainText("One: On second thought");
  await expect(page.getByRole("row", { name: "Disagreement" })).toContainText("Two: It gives no date");
  await expectAccessibleBothWays(page);

  await press(page, "Annotate scenario 2");
  await expect(page.getByRole("dialog").getByRole("radio", { name: "Yes" })).toBeChecked();
  // A form that has only just opened, and is untouched, takes the key for half of a double press.
  await expect(async () => {
    await page.keyboard.press("Control+Enter");
    await expect(page.getByRole("dialog")).toBeHidden({ timeout: 1000 });
  }).toPass();
  await expect(page.getByRole("button", { name: "Settle 1 disagreement" })).toBeVisible();

  const reviewer = await invite(page, "reviewer");
  await reviewer.goto(`${overview}/annotate`);
  await expect(reviewer.getByText("This is not one of your reviews")).toBeVisible();
});

test("a judge's test and sample act once, and its question is saved only by the button", async ({
  admin: page,
  provider,
}) => {
  provider.answer = () => says({ pass: true, score: 90 });
  await importCases(page, "Echo", upload("cases.jsonl", jsonLines(echoCases(2))));
  await addConnection(page, "Models", { url: provider.url });
  await addAgent(page, "Bot", { kind: "Recorded", file: upload("outputs.csv", "id,output\nc0,a\nc1,b") });
  await addEvaluator(page, "Kind", { kind: "Judge", fields: { Rubric: "It is as kind as {{expected}}." } });
  const evaluator = page.url();
  await launch(page, { baseline: "Bot" });
  await expect(page.getByText("Finished", { exact: true })).toBeVisible();
  await createReview(page, "Other question", () =>
    page.getByRole("radio", { name: "An experiment" }).click(),
  );
  provider.requests.length = 0;

  await page.goto(`${evaluator}/test`);
  const tests = page.getByRole("region", { name: "Test of version 1" });
  await loseReply(page, (request) => request.url().endsWith("testOnSamples"));
  await press(page, "Test version 1");
  await expect(page.getByText("Assay cannot be reached")).toBeVisible();
  await page.getByRole("button", { name: "Test version 1" }).dblclick();
  await expect(tests).toHaveCount(1);
  await expect(page.getByRole("button", { name: "Test version 1" })).toBeEnabled();
  expect(provider.requests).toHaveLength(2);

  await evaluatorTab(page, "Calibration");
  const question = field(page, "The question that people answered");
  await question.press("ArrowDown");
  await expect(page.getByRole("button", { name: "Use this question" })).toBeVisible();
  await page.reload();
  await expect(question).toHaveValue("Kind");

  await loseReply(page, (request) => "next-action" in request.headers());
  await press(page, "Send a sample to review");
  await expect(page.getByText("Assay cannot be reached")).toBeVisible();
  await press(page, "Send a sample to review");
  await expect(heading(page, "Check of Kind, version 1")).toBeVisible();
  await expect(page.getByText("It is as kind as [the expected answer].")).toBeVisible();
  await openSection(page, "Reviews");
  await expect(page.getByRole("link", { name: "Check of Kind" })).toHaveCount(1);

  await page.goto(evaluator);
  await evaluatorTab(page, "Calibration");
  await expect(page.getByText("once “Check of Kind, version 1” has labels")).toBeVisible();
  await question.selectOption("Good answer");
  await press(page, "Use this question");
  await expect(page.getByText("once “Other question” has labels")).toBeVisible();
});
