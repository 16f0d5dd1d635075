import { echoCases, jsonLines } from "../support/files";
import { expect, test } from "./fixtures";
import { answersReview, atScenario, choice, label, PHONE } from "./label-steps";
import { expectAccessible, field, importCases, otherDevice, press, tab, upload } from "./steps";

test("on a phone, Save goes to an unanswered question, or else to the top of the next scenario", async ({
  admin,
}) => {
  const overview = await answersReview(admin, 3, {
    answer: "A long answer.\n\n".repeat(30),
    questions: {
      Why: "Text",
      How: "Text",
      When: "Text",
      Where: "Text",
      Who: "Text",
      Share: "Decimal number",
    },
  });
  const phone = await otherDevice(admin, PHONE);
  await phone.goto(`${overview}/scenarios`);
  await press(phone, "Annotate scenario 1");
  const sheet = phone.getByRole("dialog");
  const save = sheet.getByRole("button", { name: "Save and next" });

  await sheet.getByRole("textbox", { name: "Share" }).fill("1,5");
  await save.evaluate((button) => button.closest("form").scrollIntoView({ block: "end" }));
  await expect(choice(sheet, "Yes")).not.toBeInViewport();
  await save.tap();
  await expect(sheet.getByText("Choose yes or no.")).toBeInViewport();
  const barBottom = await save.evaluate((button) => button.parentElement.getBoundingClientRect().bottom);
  expect(barBottom, "the Save bar rests on the screen's edge").toBeCloseTo(PHONE.viewport.height, 0);

  await choice(sheet, "Yes").tap();
  await save.tap();
  await expect(sheet.getByText("What is 2*3*4?")).toBeInViewport();
  await expect(sheet.getByText("Scenario 1 saved")).toBeInViewport();

  await phone.goto(`${overview}/scenarios?filter=mine`);
  await expect(phone.getByText("Yes · 1.5")).toBeInViewport({ ratio: 1 });
});

test("the second half of a double tap on Save answers nothing in the next scenario", async ({ admin }) => {
  const overview = await answersReview(admin, 2);
  const phone = await otherDevice(admin, PHONE);
  await phone.goto(`${overview}/annotate`);
  await choice(phone, "Yes").tap();

  // Both halves are sent from within the page, so that a slow machine cannot part them.
  const wasTaken = await phone.getByRole("button", { name: "Save and next" }).evaluate((save) => {
    const tap = () => new MouseEvent("click", { bubbles: true, cancelable: true, detail: 1, clientX: 50 });
    const [first, second] = [tap(), tap()];
    save.dispatchEvent(first);
    return new Promise((resolve) => {
      const timer = setInterval(() => {
        const next = document.querySelector('[data-scenario="2"] input[type=radio]');
        if (next) resolve((clearInterval(timer), next.dispatchEvent(second)));
      });
    });
  });
  expect(wasTaken).toBe(false);
  await expect(choice(phone, "Yes")).not.toBeChecked();
  await choice(phone, "Yes").tap();
  await expect(choice(phone, "Yes")).toBeChecked();
});

test("Esc after Enter stays on the unanswered question, and N goes on from the end of the note", async ({
  admin: page,
}) => {
  await answersReview(page, 2, {
    questions: { Share: "Decimal number", Stars: "Whole number", Polite: "Yes or no" },
  });
  await tab(page, "Annotate");
  await atScenario(page, 1);
  const { keyboard } = page;

  await keyboard.type("12,5");
  await keyboard.press("Enter");
  await keyboard.press("Escape");
  await keyboard.type("42nFirst");
  await keyboard.press("Control+Enter");
  await atScenario(page, 2);
  await keyboard.press("k");
  await atScenario(page, 1);
  await keyboard.type("n and second");
  await expect(field(page, "Note")).toHaveValue("First and second");

  await tab(page, "Scenarios");
  await expect(page.getByRole("row").nth(1)).toContainText("Yes · 2.5 · 4 · No");
});

test("Add to dataset takes the correction as it is typed", async ({ admin: page }) => {
  await importCases(page, "Cases", upload("cases.jsonl", jsonLines(echoCases(1))));
  await answersReview(page, 1, { answer: "Wrong" });
  await tab(page, "Annotate");
  await page.getByText("Write a corrected answer").click();
  await field(page, "Corrected answer").fill("Eleven");
  await press(page, "Add to dataset");
  await expect(field(page, "Expected answer")).toHaveValue("Eleven");

  await field(page, "Corrected answer").fill("Twelve");
  await field(page, "Dataset").selectOption({ label: "Cases" });
  const [request] = await Promise.all([page.waitForRequest(/addToDataset/), press(page, "Add")]);
  expect(request.postData()).toContain('"expected":"Twelve"');
  await expect(page.getByText("The dataset is at version 2")).toBeVisible();
});

test("a draft is marked and never passes for the label, and can be discarded", async ({ admin: page }) => {
  const overview = await answersReview(page, 2);
  await tab(page, "Scenarios");
  await press(page, "Annotate scenario 1");
  const sheet = page.getByRole("dialog");
  await label(sheet, "Yes", "The label");
  await expect(sheet.getByText("Scenario 1 saved")).toBeVisible();

  await page.route("**/saveDraft", (route) => route.abort());
  await field(sheet, "Note").fill("Only here");
  await expect(sheet.getByText("Draft kept on this device")).toBeVisible();
  await press(sheet, "Close");
  await expect(page.getByRole("row").nth(2)).toContainText("Draft");
  await page.unrouteAll();

  await press(page, "Annotate scenario 1");
  await Promise.all([page.waitForResponse(/saveDraft/), choice(sheet, "No").check()]);
  await expect(sheet).toContainText(/This is a draft\. Until you save it, your label is:.*Yes/);
  await press(sheet, "Close");

  const other = await otherDevice(page);
  await other.goto(overview);
  await press(other, "Close review");
  await expect(other.getByRole("button", { name: "Reopen" })).toBeVisible();
  await tab(page, "Overview");
  await expect(page.getByText("Closed", { exact: true })).toBeVisible();

  await tab(page, "Scenarios");
  await press(page, "Annotate scenario 1");
  await expect(choice(sheet, "Yes")).toBeChecked();
  await expect(sheet).toContainText(/You left this draft, which does not count:.*No/);
  await expectAccessible(page);
  await press(sheet, "Discard draft");
  await press(sheet, "Undo");
  await expect(sheet).toContainText(/You left this draft.*No/);
  const isDiscard = (response) => response.request().postData()?.includes('"content":null');
  await Promise.all([page.waitForResponse(isDiscard), press(sheet, "Discard draft")]);

  await other.goto(`${overview}/scenarios`);
  await expect(other.getByRole("row").nth(1)).toContainText("You: Yes");
  await expect(other.getByRole("row").nth(1)).not.toContainText("Draft");
});
