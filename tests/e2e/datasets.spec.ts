import { casesIn, echoCases, jsonLines, recordsIn } from "../support/files";
import { expect, test } from "./fixtures";
import { cell, exported, givenCases, retype, save, tab } from "./sheet-steps";
import { addAgent, addEvaluator, expectAccessible, field, importCases, launch, press, upload } from "./steps";

test("edits and a paste collect in a draft, are saved as one version, exported, and undone by a restore", async ({
  admin: page,
  context,
}) => {
  await givenCases(page, 3);
  await retype(page, "q0", "typed");
  await page.keyboard.press("ArrowRight");
  await page.keyboard.type("slip\n");
  await expect(cell(page, "slip")).toBeVisible();
  await page.keyboard.press("ControlOrMeta+z");
  await expect(cell(page, "a1")).toBeVisible();

  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await page.evaluate(() => navigator.clipboard.writeText('"two\nlines"\t007\r\nÉcole\t=A1\r\n'));
  await cell(page, "q2").click();
  await page.keyboard.press("ControlOrMeta+v");
  await expect(page.getByText("Not saved yet: 2 changed cases and 1 new case")).toBeVisible();

  await page.reload();
  await field(page, "Select row 2").check();
  await press(page, "Archive cases");
  await page.getByRole("button", { name: "question input" }).click();
  await field(page, "Name").fill("prompt");
  await press(page.getByRole("dialog"), "Rename");
  await field(page, "What changed").fill("Tidied");
  await expectAccessible(page);
  await save(page, 2);

  for (const format of ["Excel workbook", "CSV"])
    expect(
      (await casesIn(await exported(page, format))).map(({ input, expected }) => [input, expected]),
    ).toEqual([
      [{ prompt: "typed" }, "a0"],
      [{ prompt: "two\nlines" }, "007"],
      [{ prompt: "École" }, "=A1"],
    ]);

  await tab(page, "Changes");
  await expect(page.getByText("1 added, 2 changed, 1 archived")).toBeVisible();
  await expectAccessible(page);
  await tab(page, "Versions");
  await expect(page.getByRole("row", { name: /Version 2 Tidied/ })).toBeVisible();
  await expectAccessible(page);
  await press(page, "Restore version 1");
  await expect(page.getByText("Restored version 1 as version 3")).toBeVisible();
  await tab(page, "Cases");
  await expect(page.getByRole("gridcell", { name: /^q\d$/ })).toHaveText(["q0", "q1", "q2"]);
});

test("two editors of one cell get a conflict that keeps the work of both", async ({
  admin: page,
  context,
}) => {
  await givenCases(page, 3);
  const other = await (
    await context.browser().newContext({ storageState: await context.storageState() })
  ).newPage();
  await other.goto(page.url());

  await retype(page, "q0", "mine");
  await retype(page, "q1", "only mine");
  await retype(other, "q0", "theirs");
  await retype(other, "a1", "only theirs");
  await save(other, 2);

  await press(page, "Save version");
  await expect(page.getByRole("dialog").getByRole("region", { name: "c0" })).toContainText(/theirs.*mine/);
  await expectAccessible(page);
  await press(page, "Save with these choices");
  for (const text of ["theirs", "mine", "only mine", "only theirs"])
    await expect(cell(page, text)).toBeVisible();
  await expect(page.getByRole("status").getByText("4 cases")).toBeVisible();
});

test("a long dataset is scrolled, searched and sliced, and the slice's results are exported", async ({
  admin: page,
}) => {
  await givenCases(page, 2000);
  await cell(page, "q0").click();
  await page.keyboard.press("ControlOrMeta+ArrowDown");
  await expect(cell(page, "q1999")).toBeVisible();
  expect(await page.getByRole("row").count()).toBeLessThan(60);

  await field(page, "Search cases").fill("q199");
  await expect(page.getByRole("status").getByText("11 cases")).toBeVisible();
  await press(page, "Save as slice");
  await field(page.getByRole("dialog"), "Slice").fill("Late");
  await press(page, "Save slice");
  await tab(page, "Slices");
  await expect(page.getByRole("row", { name: /Late/ })).toContainText("11");
  await expectAccessible(page);

  const outputs = echoCases(2000).map(({ id }) => ({ id, output: "a199" }));
  await addAgent(page, "Old", { kind: "Recorded", file: upload("a.jsonl", jsonLines(outputs)) });
  await addEvaluator(page, "Exact");
  await launch(page, { baseline: "Old", slice: "Late" });

  const rows = await recordsIn(await exported(page, "By question, as XLSX"));
  expect(rows.map((row) => row["Exact score 1"])).toEqual(["TRUE", ...Array(10).fill("FALSE")]);
  const { score } = JSON.parse(new TextDecoder().decode((await exported(page, "By row, as JSON")).bytes));
  expect(score.summary_scores).toMatchObject([{ name: "Exact", total_pairs: 11 }]);

  await page.getByRole("row", { name: /q1990/ }).click();
  await press(page, "Add to dataset");
  await field(page, "Dataset").selectOption({ label: "Sums" });
  await field(page, "Expected answer").fill("corrected");
  await press(page, "Add");
  await expect(page.getByText("Updated c1990. The dataset is at version 2.")).toBeVisible();
});

test("turns are edited in the side sheet without losing a field, and a copied case keeps its JSON", async ({
  admin: page,
}) => {
  const file =
    "- { id: chat, turns: [Hello], expected: { ok: false } }\n- { id: named, turns: [{ content: Hi, name: a }] }";
  await importCases(page, "Chats", upload("a.yaml", file));
  await page.getByRole("gridcell", { name: /Hi/ }).dblclick();
  await expect(field(page, "Value of input · turns")).toHaveValue(/"name"/);
  await press(page, "Done");

  await page.getByRole("gridcell", { name: /Hello/ }).dblclick();
  await press(page, "Add a turn");
  await field(page, "Turn 2").fill("And then?");
  await expectAccessible(page);
  await press(page, "Done");

  await page.getByRole("gridcell", { name: /Hello/ }).click();
  for (const key of [
    "Shift+ArrowRight",
    "ControlOrMeta+c",
    "ControlOrMeta+ArrowDown",
    "ArrowDown",
    "ControlOrMeta+v",
  ])
    await page.keyboard.press(key);
  await press(page, "Add column");
  await field(page, "Name").fill("topic");
  await press(page, "Add");
  await press(page, "Save version");
  await expect(page.getByText("The new column “topic” is empty.")).toBeVisible();
  await press(page, "Undo");
  await save(page, 2);

  const chat = {
    input: { turns: [{ content: "Hello" }, { role: "user", content: "And then?" }] },
    expected: { ok: false },
  };
  expect(await casesIn(await exported(page, "YAML"))).toMatchObject([chat, { id: "named" }, chat]);
});

test("a large import shows how many rows are stored, and ends like a small one", async ({ admin: page }) => {
  // A quick import shows nothing.
  await page.route("**/api/console/importCases", (route) => setTimeout(() => route.continue(), 800));
  const progress = page.getByText(/^Stored [\d,]+ of 30,000 rows$/);
  await Promise.all([
    importCases(page, "Large", upload("large.jsonl", jsonLines(echoCases(30_000)))),
    progress.waitFor({ timeout: 60_000 }),
  ]);
  await expect(page.getByText("Imported 30,000 cases as version 1")).toBeVisible();
  await expect(progress).toBeHidden();
});
