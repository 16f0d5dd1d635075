import { readFileSync } from "node:fs";
import { expect, test } from "./fixtures";
import {
  answersReview,
  atScenario,
  choice,
  dragOver,
  highlightButton,
  label,
  painted,
  PHONE,
  select,
} from "./label-steps";
import { expectAccessibleBothWays, field, openOnOtherDevice, otherDevice, press, tab } from "./steps";

const ANSWER = [
  "## 1 policy 👩‍👩‍👧",
  "See [refund](https://example.com/refund)refund rules, **30 days** or *never*.",
  "1. 1 bike\n2. `2` wheels\n   - [x] x marks",
  "> 🎉 quoted\n> twice > once",
  "| a | b |\n| --- | --- |\n| -5 | ![b](https://example.com/b.png) b2 |",
  "```js\njs code\n```",
  "החזר **מלא** תוך 30 יום, وشكرا 🙏🏽 end",
].join("\r\n\r\n");

/** What is selected on the page, and the characters of the source that it stands for. */
const PASSAGES = [
  { shown: "policy 👩", quote: "policy 👩‍👩‍👧" },
  { shown: "refund rules, 30", quote: "refund rules, **30" },
  { shown: "1 bike", quote: "1 bike" },
  { shown: "x marks", quote: "x marks" },
  { shown: "quoted\ntwice > once", quote: "quoted\n> twice > once" },
  { shown: "-5", quote: "-5" },
  { shown: "b2", quote: "b2" },
  { shown: "s code", quote: "s code" },
  { shown: "מלא תוך 30 יום, وشكرا 🙏🏽", quote: "מלא** תוך 30 יום, وشكرا 🙏🏽" },
];

const output = (page) => page.getByRole("region", { name: "Output" }).locator("[data-part]");
const highlights = (page) => page.getByRole("list", { name: "Highlights" }).getByRole("listitem");

async function annotate(page, answer, count = 1) {
  await answersReview(page, count, { answer });
  await tab(page, "Annotate");
  await atScenario(page, 1);
}

async function exportedLabels(page) {
  await tab(page, "Overview");
  const download = page.waitForEvent("download");
  await press(page, "Export JSONL");
  return readFileSync(await (await download).path(), "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
}

test("a highlight stays on its characters through Markdown, emoji, right-to-left text, a reload and an export", async ({
  admin: page,
}) => {
  await annotate(page, ANSWER);
  for (const [index, { shown }] of PASSAGES.entries()) {
    await select(output(page), shown);
    await highlightButton(page).click();
    await page.keyboard.type(index % 2 ? "Rude" : "Invents");
    await page.keyboard.press("Tab");
    await page.keyboard.type(`Note ${index}`);
  }
  const asShown = PASSAGES.map(({ shown }) => shown.replace("👩", "👩‍👩‍👧")).sort();
  await expect.poll(() => painted(page)).toEqual(asShown);
  await expectAccessibleBothWays(page);

  await expect(page.getByText("Draft saved")).toBeVisible();
  const other = await openOnOtherDevice(page);
  await expect.poll(() => painted(other)).toEqual(asShown);
  await page.reload();
  await page.getByRole("region", { name: "Output" }).getByRole("button", { name: "Raw" }).click();
  await expect.poll(() => painted(page)).toEqual(PASSAGES.map(({ quote }) => quote).sort());

  await label(page, "No");
  await expect(page.getByText("Nothing left for you to label")).toBeVisible();
  const [row] = await exportedLabels(page);
  expect(row.themes).toEqual(["Invents", "Rude"]);
  expect(row.highlights.map(({ passage, note }) => [passage, note])).toEqual(
    PASSAGES.map(({ quote }, index) => {
      const start = [...ANSWER.slice(0, ANSWER.lastIndexOf(quote))].length;
      return [{ part: "output", start, end: start + [...quote].length, quote }, `Note ${index}`];
    }),
  );
});

test("a passage is highlighted by keyboard, by mouse and by touch, also in a span", async ({
  admin: page,
}) => {
  await annotate(page, "We are sorry. You get a **full refund** today. Goodbye.", 2);
  const keys = async (...names) => {
    for (const name of names) await page.keyboard.press(name);
  };
  await keys("h");
  await expect(page.getByRole("status").filter({ hasText: "We are sorry." })).toBeAttached();
  await keys(
    "ArrowDown",
    ...Array(4).fill("ArrowRight"),
    "Shift+ArrowRight",
    "Shift+ArrowRight",
    "Shift+ArrowLeft",
  );
  await expect(page.getByRole("status").filter({ hasText: /^full refund\. / })).toBeAttached();
  await keys("Enter");
  await page.keyboard.type("Skips checks");
  await keys("Enter", "t");
  await page.keyboard.type("Too curt");
  await keys("Enter", "2");
  await expect(highlights(page)).toContainText(["full refund", "The whole output"]);
  await expect(choice(page, "No")).toBeChecked();
  await keys("Control+Enter");
  await atScenario(page, 2);
  expect(await painted(page)).toEqual([]);

  await dragOver(output(page), "are sorry");
  await expect(highlightButton(page)).toBeVisible();
  await keys("h");
  await expect(page.locator("datalist option")).toHaveCount(2);
  await press(page, "Trace");
  await dragOver(page.getByRole("group", { name: "Chosen span" }), "Goodbye");
  await highlightButton(page).click();
  await expect.poll(() => painted(page)).toEqual(["Goodbye", "are sorry"]);
  await press(page, "Remove highlight 1");
  await expect.poll(() => painted(page)).toEqual(["Goodbye"]);
  await expect(page.getByText("Draft saved")).toBeVisible();

  const phone = await otherDevice(page, PHONE);
  await phone.goto(page.url());
  await atScenario(phone, 2);
  await select(output(phone), "today");
  await highlightButton(phone).tap();
  await expect(highlights(phone)).toContainText(["Goodbye", "today"]);
  const theme = field(highlights(phone).last(), "Theme");
  await expect(theme).toBeFocused();
  const save = phone.getByRole("button", { name: /Save and next/ });
  const gap = async () =>
    (await save.boundingBox()).y - (await theme.evaluate((input) => input.getBoundingClientRect().bottom));
  await expect.poll(gap, "the Save bar does not cover the field").toBeGreaterThan(0);
});

test("a question and an option join an open review", async ({ admin: page }) => {
  await annotate(page, "An answer", 2);
  const reviewer = await openOnOtherDevice(page);
  await tab(page, "Settings");
  await press(page, "Add a question");
  const question = page.getByRole("group", { name: "New question" });
  await field(question, "Question").fill("Tone");
  await field(question, "Answer").selectOption("single_choice");
  await field(question, "Options").fill("Warm\nCold");
  await page.getByRole("button", { name: "Add the question" }).dblclick();
  await press(page, "Add an option to Tone");
  await field(page.getByRole("dialog"), "Option").fill("Odd");
  await page.keyboard.press("Enter");
  await expect(page.getByText("Warm, Cold, Odd")).toBeVisible();

  // A page that was open already gets them with its next scenario.
  await label(reviewer, "Yes");
  await atScenario(reviewer, 2);
  await choice(reviewer, "Odd").check();
  await label(reviewer, "No");
  await expect(reviewer.getByText("Nothing left for you to label")).toBeVisible();
  await tab(page, "Overview");
  await expect(page.getByRole("region", { name: "Tone" })).toContainText("Missing: 1 scenario");
});
