import { range } from "../support/files";
import { latch } from "../support/provider";
import { expect, test } from "./fixtures";
import {
  cell,
  givenCases,
  givenEmptySheet,
  paste,
  save,
  savedCases,
  savedRows,
  tab,
  type,
} from "./sheet-steps";
import { expectAccessibleBothWays, field, press } from "./steps";

async function drag(page, from, to) {
  await cell(page, from).hover();
  await page.mouse.down();
  await cell(page, to).hover();
  await page.mouse.up();
}

/** Composes each of the `stages`, as an input method does, and confirms the last with an Enter of its own. */
async function compose(page, stages) {
  const browser = await page.context().newCDPSession(page);
  const imeKey = (key) =>
    browser.send("Input.dispatchKeyEvent", { type: "rawKeyDown", key, windowsVirtualKeyCode: 229 });
  for (const text of stages) {
    await imeKey("Process");
    await browser.send("Input.imeSetComposition", {
      text,
      selectionStart: text.length,
      selectionEnd: text.length,
    });
  }
  await imeKey("Enter");
  await browser.send("Input.insertText", { text: stages.at(-1) });
}

test("twenty rows that are typed, skipped, cut, pasted, dragged over and composed are saved as a spreadsheet holds them", async ({
  admin: page,
}) => {
  await givenEmptySheet(page);
  for (const n of range(10)) await type(page, `q${n}{Tab}a${n}{Enter}`);
  await type(page, "no answer{Tab}{Enter}");
  await type(page, "{Tab}answer first{Shift+Tab}question second{Enter}");
  await type(page, "a Tab too many{Tab}007{Tab}{Enter}");
  await type(page, "only Tabs{Tab}=1+1{Tab}");
  await type(page, "two{Alt+Enter}lines{Tab}dropped{Escape}kept{Enter}");
  await type(page, "by arrows{ArrowRight}right{ArrowDown}{ArrowLeft}");
  await compose(page, ["n", "に", "にほん", "日本"]);
  await type(page, "{Tab}");
  await compose(page, ["ㅎ", "하", "한"]);
  await compose(page, ["ㄱ", "글"]);
  await type(page, "{Enter}");
  await type(page, "tpo{Tab}x{Enter}{Shift+Enter}{F2}{ArrowLeft}{ArrowLeft}y{Enter}");
  await type(page, "q18{Tab}a18{Enter}q19{Tab}a19{Enter}");

  await type(page, "{Ctrl+Home}{End}{Ctrl+x}{Ctrl+End}{Ctrl+v}");
  await drag(page, "q1", "a2");
  await type(page, "{Ctrl+c}");
  await cell(page, "q3").click();
  await type(page, "{Ctrl+v}");
  await cell(page, "q3").waitFor({ state: "detached" });
  await type(page, "{Ctrl+z}{Ctrl+z}{Ctrl+y}");
  await drag(page, "q2", "a1");
  await type(page, "{Ctrl+x}{Ctrl+End}{Home}{ArrowDown}{Ctrl+v}{Ctrl+Home}");
  await drag(page, "a5", "a6");
  await type(page, "{Delete}");
  await cell(page, "a7").click();
  await type(page, "{Shift+ArrowDown}");
  await paste(page, "same");
  await save(page, 1);

  expect(await savedRows(page)).toEqual([
    ["q0", undefined],
    ["q3", "a3"],
    ["q4", "a4"],
    ["q5", undefined],
    ["q6", undefined],
    ["q7", "same"],
    ["q8", "same"],
    ["q9", "a9"],
    ["no answer", undefined],
    ["question second", "answer first"],
    ["a Tab too many", "007"],
    ["only Tabs", "=1+1"],
    ["two\nlines", "kept"],
    ["by arrows", "right"],
    ["日本", "한글"],
    ["typo", "x"],
    ["q18", "a18"],
    ["q19", "a0"],
    ["q1", "a1"],
    ["q2", "a2"],
  ]);
});

test("Tab stays among the cells until Escape, and Ctrl+A copies rows that are not loaded yet", async ({
  admin: page,
}) => {
  await givenCases(page, 250);
  await page.context().grantPermissions(["clipboard-read"]);
  await cell(page, "q0").click();
  await type(page, "{Tab}{Tab}{Shift+Space}");
  await expect(page.getByRole("checkbox", { checked: true, name: /row/ })).toHaveAccessibleName(
    "Select row 2",
  );
  await expectAccessibleBothWays(page);

  await type(page, "{Ctrl+a}{Ctrl+c}");
  await expect
    .poll(() => page.evaluate(() => navigator.clipboard.readText()))
    .toBe(
      range(250)
        .map((n) => `q${n}\ta${n}`)
        .join("\n"),
    );

  await type(page, "{Escape}{Shift+Tab}");
  await expect(page.getByRole("button", { name: "question input" })).toBeFocused();
});

test("what is typed over a row that is still loading goes into that row", async ({ admin: page }) => {
  await givenCases(page, 300);
  await cell(page, "a0").click();
  const rows = latch();
  await page.route("**/api/console/listCases", (route) => rows.opened.then(() => route.continue()));
  await type(page, "{Ctrl+ArrowDown}early{Enter}");
  rows.open();
  await expect(page.getByRole("row", { name: /q299/ })).toContainText("early");
});

test("columns that are pasted one at a time line up across a blank cell", async ({ admin: page }) => {
  await givenEmptySheet(page);
  await type(page, "{ArrowRight}");
  await paste(page, "a0\n\na2\n");
  await cell(page, "a0").click();
  await type(page, "{ArrowLeft}");
  await paste(page, "q0\nq1\nq2\n");
  await cell(page, "q2").waitFor();
  await save(page, 1);
  expect(await savedRows(page)).toEqual([
    ["q0", "a0"],
    ["q1", undefined],
    ["q2", "a2"],
  ]);
});

test("a pasted header names the columns, and a wide paste adds some", async ({ admin: page }) => {
  await givenEmptySheet(page);
  await paste(page, "Answer\tQuestion\tContext\na0\tq0\tc0\na1\tq1\tc1\n");
  await expect(field(page, "The first row has the column names")).toBeChecked();
  await expectAccessibleBothWays(page);
  await press(page, "Paste");
  await expect(page.getByRole("dialog")).toBeHidden();

  await type(page, "{Ctrl+ArrowDown}{ArrowDown}");
  await paste(page, "q2\tc2\ta2\thard");
  await expect(field(page, "The first row has the column names")).not.toBeChecked();
  await field(page, "Name of column 4").fill("level");
  await press(page, "Paste");
  await save(page, 1);

  expect(
    (await savedCases(page)).map(({ input, expected, metadata }) => [input, expected, metadata]),
  ).toEqual([
    [{ question: "q0", Context: "c0" }, "a0", {}],
    [{ question: "q1", Context: "c1" }, "a1", {}],
    [{ question: "q2", Context: "c2" }, "a2", { level: "hard" }],
  ]);
});

test("text in a cell, in the side sheet and in the save bar outlasts a reload, Back and a link", async ({
  admin: page,
}) => {
  await givenCases(page, 3);
  await cell(page, "q0").click();
  await type(page, "before a reload");
  await page.reload();
  await cell(page, "before a reload").waitFor();

  await cell(page, "q1").click();
  await type(page, "before a link");
  await tab(page, "Versions");
  await page.waitForURL(/versions/);
  await tab(page, "Cases");

  await cell(page, "q2").click();
  await type(page, "{Ctrl+Enter}");
  await field(page, "Value of input · question").fill("before Back");
  await page.goBack();
  await expect(page.getByRole("dialog")).toBeHidden();
  await page.goForward();

  await cell(page, "a2").click();
  await type(page, "{Ctrl+Enter}");
  await field(page, "Value of expected").fill("in the side sheet");
  await page.reload();
  await field(page, "What changed").fill("Reworded");
  await page.reload();
  await expect(field(page, "What changed")).toHaveValue("Reworded");

  await cell(page, "a0").click();
  await type(page, "dropped{Escape}");
  await page.reload();
  await page.getByRole("button", { name: "Save version" }).dblclick();
  await expect(page.getByText("Saved as version 2")).toBeVisible();
  expect(await savedRows(page)).toEqual([
    ["before a reload", "a0"],
    ["before a link", "a1"],
    ["before Back", "in the side sheet"],
  ]);
});

test.describe("on a touch screen", () => {
  test.use({ hasTouch: true });

  test("one tap selects a cell without the keyboard, and a second edits it", async ({ admin: page }) => {
    await givenCases(page, 2);
    await page.setViewportSize({ width: 390, height: 844 });
    await cell(page, "q1").tap();
    await expect(cell(page, "q1")).toHaveAttribute("aria-selected", "true");
    await expect(field(page, "question, row 2")).not.toBeFocused();
    await cell(page, "q1").tap();
    await type(page, " more");
    await cell(page, "q0").tap();
    await expect(cell(page, "q1 more")).toBeVisible();
  });
});
