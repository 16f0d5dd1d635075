import { jsonLines, range } from "../support/files";
import { expect, test } from "./fixtures";
import {
  addAgent,
  addConnection,
  addEvaluator,
  expectAccessible,
  field,
  importCases,
  invite,
  launch,
  openForm,
  openSection,
  press,
  upload,
  verdict,
} from "./steps";

const CASES = jsonLines(
  range(60).map((n) => ({
    id: `c${n}`,
    question: `Question ${n}`,
    expected: `The answer is ${n}`,
    metadata: { topic: n < 20 ? "billing" : "other" },
  })),
);

const cases = (page) => page.getByRole("list", { name: "Cases" }).getByRole("listitem");

/** Plainly asked, it is wrong on the last 25. Told to take care, it is wrong on the first, and on the second every other time. */
function answering() {
  let flips = 0;
  return ({ prompt, body }) => {
    const n = Number(/\d+/.exec(prompt)[0]);
    const isRight =
      body.messages[0].content === "Take care." ? n > 1 || (n === 1 && flips++ % 2 === 0) : n < 35;
    return `The answer is ${isRight ? n : "unknown"}`;
  };
}

/** What `look` finds is there now, and still there after a reload. */
async function lasting(page, look) {
  await look();
  await page.reload();
  await look();
}

test("a group is launched from a template, and a viewer reads every view of it and decides", async ({
  admin,
  provider,
}) => {
  provider.answer = answering();
  await importCases(admin, "Help", upload("help.jsonl", CASES));
  await addConnection(admin, "Models", {
    url: provider.url,
    fields: { "Input price": "1", "Output price": "10" },
  });
  await addAgent(admin, "Plain");
  await addAgent(admin, "Careful", { fields: { "System prompt": "Take care." } });
  await addEvaluator(admin, "Correct");
  await openSection(admin, "Usage");
  await field(admin, "Calls for one group").fill("300");
  await press(admin, "Save caps");
  await expect(admin.getByText("Caps saved")).toBeVisible();

  await openForm(admin, "Experiments", "New experiment");
  await field(admin, "Candidate 2").selectOption("Plain");
  await field(admin, "Repetitions").fill("2");
  await expect(admin.getByText("This will make 360 calls")).toBeVisible();
  await press(admin, "Save as a template");
  await field(admin, "Template name").fill("Nightly");
  await press(admin, "Save");
  await field(admin, "Repetitions").fill("1");
  await admin.getByRole("combobox", { name: "Template" }).selectOption("Nightly, version 1");
  await expect(field(admin, "Repetitions")).toHaveValue("2");
  await press(admin, "Launch");
  await expect(admin.getByRole("dialog")).toContainText("About $1.08");
  expect(provider.requests).toEqual([]);
  await press(admin, "Confirm and launch");
  await expect(verdict(admin)).toContainText("Careful is better than Plain (A): +39.2 points");
  await expect(verdict(admin)).toContainText("$0.30 against $0.30 for 1,000 answers");
  const link = admin.url();

  await admin.getByRole("radio", { name: "Regressions 2" }).click();
  await press(admin, "Send 2");
  await field(admin, "To").selectOption("slice");
  await press(admin.getByRole("dialog"), "Send");
  await expect(admin.getByText("Saved 2 cases as the slice Regressions")).toBeVisible();

  const pm = await invite(admin, "viewer", { permissions: ["clipboard-read", "clipboard-write"] });
  await pm.goto(link);
  await expect(cases(pm).nth(1)).toContainText("c1Regression Flaky");
  await expectAccessible(pm);
  await expect(pm.getByRole("button", { name: /Judge|Grade|Retry|Resume|Send/ })).toHaveCount(0);

  for (const key of ["j", "j", "Enter"]) await pm.keyboard.press(key);
  await expect(pm.getByRole("dialog", { name: "c1" }).locator("del, ins")).toHaveText(["1", "unknown"]);
  await pm.keyboard.press("j");
  await expect(pm.getByRole("dialog", { name: "c35" })).toContainText("The answer is unknown");
  await pm.keyboard.press("]");
  await expectAccessible(pm);
  await expect(pm).toHaveURL(/repetition=2/);
  await lasting(pm, () =>
    expect(pm.getByRole("dialog", { name: "c35" }).getByRole("radio", { name: "2" })).toBeChecked(),
  );
  await pm.keyboard.press("Escape");

  await press(pm, "Where it changed");
  await field(pm, "Group by").selectOption("By topic");
  await lasting(pm, () =>
    expect(pm.getByRole("table", { name: "Groups" }).getByRole("row")).toContainText([
      /billing.*Unclear/,
      /other.*Better/,
    ]),
  );
  await expectAccessible(pm);
  await press(pm, "billing");
  await expect(cases(pm)).toHaveCount(20);
  await field(pm, "Order").selectOption("By case id");
  await pm.getByRole("radio", { name: "Unchanged" }).click();
  await expect(pm).toHaveURL(/change=unchanged/);
  await lasting(pm, () => expect(cases(pm)).toHaveCount(18));

  await press(pm, "Scores and cost");
  await lasting(pm, () => expect(pm.getByRole("img", { name: "Careful: 97.5% at $0.30" })).toBeVisible());
  await expect(pm.getByRole("region", { name: "Reliability" })).toContainText("1 flaky case of 60");
  await expectAccessible(pm);
  await press(pm, "What changed");
  await lasting(pm, () => expect(pm.getByRole("region", { name: "to Careful" })).toContainText("Take care."));

  await press(pm, "Share");
  await pm.getByRole("menuitem", { name: "Copy as Markdown" }).click();
  await expect(pm.getByText("Markdown copied")).toBeVisible();
  expect(await pm.evaluate(() => navigator.clipboard.readText())).toMatch(
    /^### Careful is better.*\| better \|.*view=setup/s,
  );
  await press(pm, "Decide");
  await field(pm, "Note").fill("Billing needs another look.");
  await press(pm, "Record");
  await lasting(pm, () =>
    expect(pm.getByRole("region", { name: "Decision" })).toContainText("Use Careful. Decided by The viewer"),
  );
  await pm.emulateMedia({ media: "print" });
  await expect(pm.getByRole("navigation", { name: "Main" })).toBeHidden();
  await expect(verdict(pm)).toBeVisible();
  expect(provider.requests).toHaveLength(360);

  await openSection(admin, "Evaluators");
  await admin.getByRole("link", { name: "Correct" }).click();
  await admin.getByLabel("Ignore upper and lower case").check();
  await press(admin, "Save evaluator");
  await expect(admin.getByText("Saved as version 2")).toBeVisible();
  await openForm(admin, "Experiments", "New experiment");
  await expect(field(admin, "Candidate 2").locator("option:checked")).toHaveText("Plain");
  await field(admin, "Candidate 2").selectOption("None");
  await launch(admin, { baseline: "Careful" });
  await press(admin, "Pin as the dataset's baseline");
  await expect(admin.getByText("Baseline", { exact: true })).toBeVisible();
  await admin.getByRole("link", { name: "Snapshot #1" }).click();
  await expect(admin.getByRole("region", { name: "Over time" })).toContainText("Pinned baseline");

  await openSection(admin, "Experiments");
  for (const name of ["Plain", "Careful"]) await field(admin, `Select ${name}`).first().check();
  await admin.getByRole("link", { name: "Compare selected" }).click();
  await expect(verdict(admin)).toContainText("No verdict: different versions of Correct graded them");
  await press(admin, "Grade the baseline with version 1");
  await press(admin, "Grade");
  await expect(verdict(admin)).toContainText("Plain is worse");
});
