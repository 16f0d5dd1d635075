import { jsonLines, range } from "../support/files";
import { expect, test } from "./fixtures";
import {
  addAgent,
  addConnection,
  addEvaluator,
  field,
  heading,
  importCases,
  launch,
  openSection,
  press,
  runSample,
  upload,
  verdict,
} from "./steps";

const cases = (page) => page.getByRole("list", { name: "Cases" }).getByRole("listitem");
const show = (page, name) => page.getByRole("radio", { name }).click();

test("Back undoes each step, and Send leaves out a ticked case that is filtered away", async ({
  admin: page,
}) => {
  await runSample(page);
  await expect(verdict(page)).toContainText("Neither costs anything.");
  await expect(page.getByRole("combobox", { name: "Baseline" }).locator("option")).toHaveText([
    /^Against Help desk v1/,
  ]);
  const all = await cases(page).count();
  const start = page.url();

  await show(page, /^Improvements/);
  await expect(cases(page)).not.toHaveCount(all);
  const improved = await cases(page).count();
  await cases(page).first().locator("[data-opens-row]").click();
  await page.waitForURL(/case=/);
  const opened = page.url();
  await expect(page.getByRole("dialog")).toBeVisible();
  await page.keyboard.press("j");
  await expect(page).not.toHaveURL(opened);
  await page.goBack();
  await expect(page.getByRole("dialog")).toHaveCount(0);
  await expect(cases(page)).toHaveCount(improved);
  await page.goBack();
  await expect(cases(page)).toHaveCount(all);
  await page.getByRole("searchbox").pressSequentially("no such words", { delay: 30 });
  await page.waitForURL(/words/);
  await expect(cases(page)).toHaveCount(0);
  await page.goBack();
  await expect(page).toHaveURL(start);
  await expect(cases(page)).toHaveCount(all);

  await show(page, /^Unchanged/);
  await expect(cases(page)).not.toHaveCount(all);
  await cases(page).first().getByRole("checkbox").check();
  await show(page, /^Improvements/);
  await expect(cases(page)).toHaveCount(improved);
  await expect(page.getByRole("button", { name: `Send ${improved}` })).toBeVisible();
  await cases(page).first().getByRole("checkbox").check();
  await press(page, "Send 1");
  await field(page, "To").selectOption("slice");
  await press(page, "Send");
  await expect(page.getByText("Saved 1 case as the slice")).toBeVisible();

  await openSection(page, "Datasets");
  await page.getByRole("link", { name: "Bike shop questions" }).click();
  await field(page, "Slice").selectOption({ index: 1 });
  await page.waitForURL(/slice=/);
  const sliced = page.url();
  await press(page, "Add a conversation");
  await page.waitForURL(/sheet=/);
  await page.goBack();
  await expect(page.getByRole("dialog")).toHaveCount(0);
  await expect(page).toHaveURL(sliced);
  await page.getByRole("link", { name: "New experiment" }).click();
  // The baseline reuses its output.
  await expect(page.getByText("This will make 1 call")).toBeVisible();

  await openSection(page, "Agents");
  await show(page, "Archived");
  await page.waitForURL(/archived/);
  await page.goBack();
  await expect(page.getByRole("link", { name: "Help desk v1" })).toBeVisible();
  await expect(heading(page, "Agents")).toBeVisible();
});

test("a decision is asked for again once the verdict has changed, and is stored once when its reply is lost", async ({
  admin: page,
  provider,
}) => {
  let isDown = true;
  provider.answer = ({ body }) =>
    body.messages[0].content !== "Take care." ? "no" : isDown ? { hangUp: true } : "yes";
  const rows = range(12).map((n) => ({ id: `c${n}`, question: `Q${n}`, expected: "yes" }));
  await importCases(page, "Help", upload("help.jsonl", jsonLines(rows)));
  await addConnection(page, "Models", { url: provider.url });
  await addAgent(page, "Plain");
  await addAgent(page, "Careful", { fields: { "System prompt": "Take care." } });
  await addEvaluator(page, "Correct");
  await launch(page, { baseline: "Plain", candidate: "Careful" });
  await expect(verdict(page)).toContainText("No verdict");

  isDown = false;
  const other = await page.context().newPage();
  await other.goto(page.url());
  await other.getByRole("button", { name: /^Retry failed/ }).click();
  await expect(verdict(other)).toContainText("Careful is better");
  await other.close();

  await press(page, "Decide");
  await field(page, "Note").fill("Wait for more.");
  await press(page, "Record");
  const dialog = page.getByRole("dialog");
  await expect(dialog.getByRole("alert")).toContainText("It now reads: Careful is better");
  await expect(dialog.getByText(/^Careful is better/)).toBeVisible();
  await expect(field(page, "Note")).toHaveValue("Wait for more.");

  await page.route("**/compare?*", (route) => route.fetch().then(() => route.abort()), { times: 1 });
  await press(page, "Record");
  await expect(dialog.getByRole("alert")).toContainText("cannot be reached");
  await press(page, "Record");
  await expect(dialog).toHaveCount(0);
  await page.reload();
  await expect(page.getByRole("region", { name: "Decision" })).toContainText("Wait for more.");
  await expect(page.getByText("earlier decision")).toHaveCount(0);
});
