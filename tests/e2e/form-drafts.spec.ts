import { latch } from "../support/provider";
import { expect, test } from "./fixtures";
import { givenCases } from "./sheet-steps";
import {
  addAgent,
  addConnection,
  openOnOtherDevice,
  expectAccessibleBothWays,
  field,
  fill,
  heading,
  openForm,
  openMoreSettings,
  openSection,
  press,
  runSample,
} from "./steps";

const UNSAVED = "This form has changes that you have not saved yet.";

test("saving a judge cap keeps a budget that was set meanwhile", async ({ admin: page }) => {
  await openSection(page, "Usage");
  const other = await openOnOtherDevice(page);
  await field(other, "Monthly budget in USD").fill("$1 000");
  await press(other, "Save caps");
  await expect(other.getByText("Caps saved")).toBeVisible();

  await field(page, "Monthly judge cap in USD").fill("1,250");
  await press(page, "Save caps");
  await expect(page.getByText("That could be 1250 or 1.25.")).toBeVisible();
  await field(page, "Monthly judge cap in USD").fill("12,5");
  await press(page, "Save caps");
  await expect(page.getByText("The form now has their change to: Monthly budget in USD.")).toBeVisible();
  await expectAccessibleBothWays(page);
  await press(page, "Save caps");
  await expect(page.getByText("Caps saved")).toBeVisible();
  await expect(page.getByText("Someone saved this")).toHaveCount(0);

  await other.reload();
  await expect(field(other, "Monthly budget in USD")).toHaveValue("1000");
  await expect(field(other, "Monthly judge cap in USD")).toHaveValue("12.5");
});

test("a draft holds no secret, and a saved secret leaves the page", async ({ admin: page, provider }) => {
  await addConnection(page, "Provider", { url: provider.url });
  await openMoreSettings(page);
  await press(page, "Add a secret header");
  await fill(page, { "API key": "secret-key", Header: "X-Key", "Header value": "secret-header" });
  await field(page, "Authenticate with").selectOption("oauth");
  await field(page, "Client secret").fill("secret-client");
  await field(page, "Authenticate with").selectOption("key");

  const kept = await page.evaluate(() => JSON.stringify({ ...localStorage, ...sessionStorage }));
  expect(kept).toContain("X-Key");
  expect(kept).not.toContain("secret-");

  await press(page, "Save connection");
  await expect(field(page, "Remove the saved key")).toBeVisible();
  await expect(field(page, "API key")).toHaveValue("");
  await expect(field(page, "Header value")).toHaveValue("");
  await page.reload();
  await expect(field(page, "Header")).toHaveValue("X-Key");
  await expect(page.getByText(UNSAVED)).toHaveCount(0);
});

test("a draft comes back whole, is not shown over an earlier snapshot, and can be discarded", async ({
  admin: page,
  provider,
}) => {
  await addConnection(page, "Provider", { url: provider.url });
  await addAgent(page, "Bot", { fields: { Prompt: "First {{question}}" } });
  const latest = page.url();
  await field(page, "Prompt").fill("Second {{question}}");
  await press(page, "Save agent");
  await expect(page.getByText("Snapshot #2, the latest")).toBeVisible();

  await field(page, "Prompt").fill("Third {{question}}");
  await page.getByText("Parameters", { exact: true }).click();
  await field(page, "Temperature").fill("0,5");
  await page.getByRole("radio", { name: "HTTP app" }).click();

  await page.goto(`${latest}?snapshot=1`);
  await expect(field(page, "Prompt")).toHaveValue("First {{question}}");
  await page.goto(latest);
  await expect(page.getByRole("radio", { name: "HTTP app" })).toBeChecked();
  await page.getByRole("radio", { name: "Model" }).click();
  await expect(field(page, "Prompt")).toHaveValue("Third {{question}}");
  await expect(field(page, "Temperature")).toHaveValue("0.5");

  await press(page, "Discard my changes");
  await expect(field(page, "Prompt")).toHaveValue("Second {{question}}");
  await expect(field(page, "Temperature")).toHaveValue("");
  await page.reload();
  await expect(heading(page, "Bot")).toBeVisible();
  await field(page, "Name").press("End");
  await expect(page.getByText(UNSAVED)).toHaveCount(0);
});

test("rows that someone else added or removed reach a form that is being edited", async ({
  admin: page,
  provider,
}) => {
  await addConnection(page, "Provider", { url: provider.url, fields: { "Calls at once": "4" } });
  await press(page, "Add a plain header");
  await fill(page, { "Plain header": "X-Env", Value: "staging" });
  await press(page, "Save connection");
  await expect(page.getByRole("button", { name: "Save connection" })).toBeEnabled();

  const other = await openOnOtherDevice(page);
  await press(other, "Remove plain header 1");
  await press(other, "Add a model");
  await field(other, "Model").last().fill("large");
  await field(other, "Calls at once").clear();
  await press(other, "Save connection");
  await expect(other.getByText("Saved Provider")).toBeVisible();

  await field(page, "Name").fill("Renamed");
  await press(page, "Save connection");
  await expect(page.getByText("Someone saved this while you were editing.")).toBeVisible();
  await press(page, "Save connection");
  await expect(heading(page, "Renamed")).toBeVisible();
  await page.reload();
  await expect(field(page, "Model").last()).toHaveValue("large");
  await expect(field(page, "Calls at once")).toHaveValue("");
  await expect(field(page, "Plain header")).toHaveCount(0);
});

test("nothing can be typed into a form before its values are in it", async ({ admin: page }) => {
  await openForm(page, "Connections", "New connection");
  const scripts = latch();
  await page.route("**/_next/static/**/*.js", (route) => scripts.opened.then(() => route.continue()));
  await page.reload({ waitUntil: "commit" });
  await expect(field(page, "Base URL")).toBeDisabled();

  scripts.open();
  await expect(field(page, "Base URL")).toHaveValue(/openai/);
  await expect(field(page, "Kind")).toBeFocused();
});

test("an edit at the latest snapshot's own address takes in a later snapshot", async ({
  admin: page,
  provider,
}) => {
  await addConnection(page, "Provider", { url: provider.url });
  await addAgent(page, "Bot", { fields: { Prompt: "{{question}}" } });
  const other = await openOnOtherDevice(page);
  await page.goto(`${page.url()}?snapshot=1`);
  await field(page, "System prompt").fill("Mine");
  await field(other, "Model").fill("large");
  await press(other, "Save agent");
  await expect(other.getByText("Snapshot #2, the latest")).toBeVisible();

  await press(page, "Save agent");
  await expect(page.getByText("The form now has their change to: Model.")).toBeVisible();
  await expect(field(page, "Model")).toHaveValue("large");
  await expect(field(page, "System prompt")).toHaveValue("Mine");
});

test("a dialog keeps a choice with its note", async ({ admin: page }) => {
  await runSample(page);
  await press(page, "Decide");
  await field(page, "Decision").selectOption({ index: 0 });
  await field(page, "Note").fill("Too slow");
  await page.keyboard.press("Escape");
  await press(page, "Decide");
  await expect(field(page, "Decision").locator("option:checked")).toHaveText(/^Keep/);
});

test("a new review keeps the agent that it was written for", async ({ admin: page, provider }) => {
  await addConnection(page, "Provider", { url: provider.url });
  await givenCases(page, 1);
  await addAgent(page, "Meant");
  await openForm(page, "Reviews", "New review");
  await field(page, "Name").fill("Tone");
  await addAgent(page, "Later");
  await openForm(page, "Reviews", "New review");
  await expect(page.getByText(UNSAVED)).toBeVisible();
  await expect(field(page, "Agent").locator("option:checked")).toHaveText(/^Meant/);
});

test("Publish from a page that shows another deployment as live asks again", async ({
  admin: page,
  provider,
}) => {
  await addConnection(page, "Provider", { url: provider.url });
  await addAgent(page, "Bot", { fields: { Prompt: "{{question}}" } });
  const release = `${page.url()}/release`;
  await field(page, "System prompt").fill("Second");
  await press(page, "Save agent");
  await expect(page.getByText("Snapshot #2, the latest")).toBeVisible();
  await page.goto(`${release}?snapshot=1`, { waitUntil: "networkidle" });

  const other = await openOnOtherDevice(page, release);
  for (const device of [other, page]) {
    await press(device, "Publish");
    await press(device.getByRole("dialog"), "Publish");
    await expect(other.getByRole("dialog")).toHaveCount(0);
  }
  await expect(page.getByRole("dialog")).toContainText("Nothing was published");
  await expect(page.locator("option", { hasText: "live" })).toHaveText("Snapshot #2, live");
  await press(page.getByRole("dialog"), "Publish");
  await expect(page.locator("option", { hasText: "live" })).toHaveText("Snapshot #1, live");
});

test("a template does not take away a rubric that was typed", async ({ admin: page }) => {
  await openForm(page, "Evaluators", "New evaluator");
  await page.getByRole("radio", { name: "Judge" }).click();
  await fill(page, { Rubric: "It rhymes.", Checklist: "Four lines" });
  await press(page, "Tone");
  await press(page, "Safety");
  await page.reload();
  await press(page, "What you typed");
  await expect(field(page, "Rubric")).toHaveValue("It rhymes.");
  await expect(field(page, "Checklist")).toHaveValue("Four lines");
});

test("a choice fills in a connection's name and address, but keeps those that were typed", async ({
  admin: page,
}) => {
  await openForm(page, "Connections", "New connection");
  await field(page, "Kind").selectOption({ label: "Amazon Bedrock" });
  await field(page, "Region").selectOption("eu-west-1");
  await expect(field(page, "Base URL")).toHaveValue("https://bedrock-runtime.eu-west-1.amazonaws.com");
  await field(page, "Sign in with").selectOption({ label: "Access keys" });
  await fill(page, { "Access key id": "secret-id", "Secret access key": "secret-key" });
  await field(page, "Kind").selectOption({ label: "Anthropic" });
  await expect(field(page, "Name")).toHaveValue("Anthropic");
  await expect(field(page, "Base URL")).toHaveValue(/anthropic/);
  expect(await page.evaluate(() => JSON.stringify({ ...localStorage }))).not.toContain("secret-");

  await fill(page, { Name: "Mine", "Base URL": "http://127.0.0.1:4000" });
  await field(page, "Kind").selectOption({ label: "Groq" });
  await expect(field(page, "Name")).toHaveValue("Mine");
  await expect(field(page, "Base URL")).toHaveValue("http://127.0.0.1:4000");
});
