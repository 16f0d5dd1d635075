import { latch } from "../support/provider";
import { expect, test } from "./fixtures";
import { cell, givenCases, givenEmptySheet, retype, save, savedCases, tab, type } from "./sheet-steps";
import { expectAccessibleBothWays, field, heading, openOnOtherDevice, press } from "./steps";

async function rename(page, button, name) {
  await press(page, button);
  await field(page.getByRole("dialog"), "Name").fill(name);
  await press(page.getByRole("dialog"), "Rename");
}

test("a rename from an older copy, of a column or of the dataset, shows the clash and keeps what was typed", async ({
  admin: page,
}) => {
  await givenCases(page, 2);
  const other = await openOnOtherDevice(page);
  await rename(other, "question input", "prompt");
  await save(other, 2);
  await rename(other, "Rename", "Theirs");
  await expect(heading(other, "Theirs")).toBeVisible();

  await rename(page, "question input", "query");
  await rename(page, "Rename", "Mine");
  await expect(page.getByRole("dialog")).toContainText("Someone renamed this dataset to “Theirs”");
  await expect(field(page.getByRole("dialog"), "Name")).toHaveValue("Mine");
  await press(page, "Cancel");
  await expect(heading(page, "Theirs")).toBeVisible();

  await press(page, "Save version");
  await expect(page.getByText("They renamed it to “prompt”, and you renamed it to “query”.")).toBeVisible();
  await expectAccessibleBothWays(page);
  await page.getByRole("radio", { name: "Keep mine" }).click();
  await press(page, "Save with these choices");
  await expect(page.getByText("Saved as version 3")).toBeVisible();
  expect((await savedCases(page))[0].input).toEqual({ query: "q0" });
});

test("a conversation is written turn by turn, and one that ends with the agent is not saved", async ({
  admin: page,
}) => {
  await givenEmptySheet(page);
  await press(page, "Add a conversation");
  await expect(field(page, "Turn 1")).toBeFocused();
  await type(page, "Can I return it?");
  await press(page, "Add a turn");
  await type(page, "Yes");
  await field(page, "Speaker of turn 2").selectOption("Agent");
  await press(page, "Done");
  await expect(cell(page, "User: Can I return it? · Agent: Yes")).toBeVisible();

  await press(page, "Save version");
  await expect(page.getByText(/“User: Can I return it\? · Agent: Yes” cannot be run/)).toBeVisible();
  await press(page, "Open the case");
  await expectAccessibleBothWays(page);
  await press(page, "Make it the expected answer");
  await press(page, "Add a turn");
  await press(page, "Done");
  await save(page, 1);
  expect((await savedCases(page)).map(({ input, expected }) => [input, expected])).toEqual([
    [{ turns: [{ role: "user", content: "Can I return it?" }] }, "Yes"],
  ]);
});

test("the sheet keeps its place through a save, and a case opens while it is scrolled sideways", async ({
  admin: page,
}) => {
  await givenCases(page, 300, { b: "b", c: "c", d: "d", e: "e" });
  await cell(page, "q0").click();
  await type(page, "{Ctrl+End}");
  await retype(page, "a299", "last");
  await save(page, 2);
  await expect(page.getByText("Version 2", { exact: true })).toBeVisible();
  await expect(cell(page, "last")).toBeInViewport();

  await page.getByRole("button", { name: "Open row 299" }).click({ delay: 100 });
  await expect(page.getByRole("dialog", { name: "c298" })).toBeVisible();
  await press(page, "Done");
  await expect(cell(page, "last")).toBeInViewport();
});

test("the badge, the export and a filter go by what is on screen", async ({ admin: page }) => {
  await givenCases(page, 3);
  const latest = page.url();
  await press(page, "Filter");
  await field(page, "Value").fill("q1");
  await press(page.getByRole("dialog"), "Filter");
  await press(page, "Save as slice");
  await field(page.getByRole("dialog"), "Slice").fill("One");
  await press(page, "Save slice");
  await rename(page, "question input", "prompt");
  await save(page, 2);
  await expect(page.getByRole("button", { name: "prompt contains “q1”" })).toBeVisible();
  await expect(cell(page, "q1")).toBeVisible();

  await tab(page, "Slices");
  await press(page, "Refresh");
  await expect(page.getByText("Saved One as version 2, with 1 case")).toBeVisible();
  await page.getByRole("link", { name: "One" }).click();
  expect((await savedCases(page, "Export slice")).map(({ id }) => id)).toEqual(["c1"]);

  await page.goto(`${latest}?version=1`);
  await expect(page.getByText("Version 1 of 2")).toBeVisible();
});

test("a filter that is asked for before the rows have come begins with the first column", async ({
  admin: page,
}) => {
  await givenCases(page, 3);
  const rows = latch();
  await page.route(/listCases/, (route) => rows.opened.then(() => route.continue()));
  await page.reload();
  await press(page, "Filter");
  rows.open();
  await expect(page.getByText("q1", { exact: true })).toBeAttached();
  await expect(field(page.getByRole("dialog"), "Column")).toHaveValue("input.question");
});

test("a second tab shows the edits that the first has saved", async ({ admin: page }) => {
  await givenCases(page, 2);
  const second = await page.context().newPage();
  await second.goto(page.url());
  await retype(page, "a0", "corrected");
  await expect(cell(second, "corrected")).toBeVisible();
  await save(page, 2);
  await expect(second.getByText("Version 2", { exact: true }).first()).toBeVisible();
  await expect(cell(second, "corrected")).toBeVisible();
});
