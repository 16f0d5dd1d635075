import { expect, test } from "./fixtures";
import { atScenario, dragOver, highlightButton, label } from "./label-steps";
import {
  expectAccessibleBothWays,
  field,
  heading,
  invite,
  openSection,
  press,
  runSample,
  tab,
  verdict,
} from "./steps";

const THEME = "Gives up on an order";

const TRACES = 12;

async function reviewBadTraces(page) {
  const dialog = page.getByRole("dialog");
  await openSection(page, "Monitors");
  await page.getByRole("link", { name: "Help desk in production" }).click();
  await page.getByRole("link", { name: "Read the failing traces" }).click({ timeout: 30_000 });
  await page.getByRole("searchbox").fill("order #");
  await page.waitForURL(/search=/);
  await press(page, "Send these…");
  await dialog.getByRole("radio", { name: "A review" }).click();
  await field(dialog, "Traces").selectOption("random");
  await field(dialog, "How many").fill(String(TRACES));
  await field(dialog, "Name").fill("Failing answers");
  await press(dialog, "Create review");
  await dialog.getByRole("link", { name: "Open the review" }).click();
  await tab(page, "Annotate");

  for (let number = 1; number <= TRACES; number++) {
    await atScenario(page, number);
    await dragOver(page.getByRole("region", { name: "Output" }), "could not find that");
    await highlightButton(page).click();
    await page.keyboard.type(THEME);
    await label(page, "No");
  }
  await expect(page.getByText("Nothing left for you to label")).toBeVisible();
}

async function tryAFix(page) {
  await page.getByRole("link", { name: "Playground" }).last().click();
  await expect(page.getByRole("region", { name: "Row 3" })).toContainText("#");
  for (const name of ["Help desk v2 #1", "A copy of A"]) {
    await press(page, "Add a variant");
    await page.getByRole("menuitem", { name }).click();
    await expect(field(page.getByRole("region", { name: "Variant A" }), "Path")).toHaveValue("/v2");
  }
  await field(page.getByRole("region", { name: "Variant B" }), "Path").fill("/v3");
  await page.getByRole("button", { name: /^Evaluators/ }).click();
  await page.getByRole("checkbox", { name: /^Answered/ }).check();
  await page.keyboard.press("Escape");
  await page.keyboard.press("Control+Enter");
  await expect(page.getByRole("group", { name: "Counts" })).toContainText(/0 of 3 pass.*[1-3] of 3 pass/);
  await press(page, "Run on all cases");
}

test("the sample goes from a bad trace to a decision that is found again from Home", async ({
  admin: page,
}) => {
  await runSample(page);
  await reviewBadTraces(page);

  await openSection(page, "Themes");
  await expect(page.getByRole("row", { name: THEME })).toContainText(`${TRACES} outputs`);
  await page.getByRole("link", { name: THEME }).click();
  await expect(page.getByRole("list", { name: "Examples" }).locator("mark").first()).toHaveText(
    "could not find that",
  );
  await page.getByRole("button", { name: `Make cases of ${TRACES} traces` }).dblclick();
  await page.waitForURL(/datasets/);
  await expect(heading(page, THEME)).toBeVisible();

  await tryAFix(page);
  await expect(verdict(page)).toContainText("is better");
  await press(page, "Where it changed");
  await expect(page.getByRole("row", { name: THEME }).getByRole("cell").nth(1)).toContainText(
    /^(\d\d|[6-9]) /,
  );
  await expectAccessibleBothWays(page);
  const comparison = page.url();

  const pm = await invite(page, "viewer");
  await pm.goto(comparison);
  await press(pm, "Decide");
  await field(pm, "Note").fill("Order numbers with a hash sign work again.");
  await press(pm, "Record");
  await press(pm, "Discussion");
  await field(pm, "Your comment").pressSequentially("Please ship it, @ad");
  await pm.keyboard.press("Tab");
  await pm.keyboard.press("Control+Enter");
  await pm.keyboard.press("Control+Enter");
  await expect(pm.getByRole("list", { name: "Comments" }).getByRole("listitem")).toHaveText([
    /Please ship it, @Admin/,
  ]);

  await page.reload();
  await expect(page.getByRole("region", { name: "Mentions" })).toContainText(
    /The viewer, on a comparison.*New/,
  );
  await expect(page.getByRole("region", { name: "Recent decisions" })).toContainText("hash sign");
  await expectAccessibleBothWays(page);
  await page.getByRole("link", { name: "Search all" }).click();
  await page.getByRole("searchbox").fill("refunds");
  await expect(page.getByText("No decisions match")).toBeVisible();
  await page.getByRole("searchbox").fill("hash order");
  await page.getByRole("list", { name: "Decisions" }).getByRole("link").click();
  await expect(page.getByRole("region", { name: "Decision" })).toContainText("hash sign");

  await page.getByRole("region", { name: "Candidate" }).getByRole("link").click();
  await expect(page.getByRole("region", { name: "Decisions" })).toContainText("hash sign");
  await page
    .getByRole("link", { name: /^Snapshot #/ })
    .first()
    .click();
  await expect(page.getByRole("region", { name: "Over time" })).toContainText("Chosen");
});

test("a reviewer who is asked about a case finds it on Home, and the answer shows with the case", async ({
  admin: page,
}) => {
  const reviewer = await invite(page, "reviewer");
  await expect(reviewer.getByText("Nothing is waiting for you")).toBeVisible();
  await runSample(page);
  await page.getByRole("list", { name: "Cases" }).getByRole("button").first().click();
  const discussion = page.getByRole("region", { name: "Discussion" });
  await press(discussion, "Comment");
  await page.keyboard.type("Just doubting this");
  await page.reload();
  await expect(field(discussion, "Your comment")).toHaveValue("Just doubting this");
  await discussion.getByRole("button", { name: /^Post/ }).dblclick();
  await press(discussion, "Ask a reviewer");
  await field(page, "Question").fill("Which would a customer want?");
  await press(page, "Ask");
  await expect(discussion.getByRole("listitem")).toContainText([
    "Just doubting this",
    "Waiting for an answer",
  ]);

  await reviewer.reload();
  await reviewer.getByRole("link", { name: "A question from Admin" }).click();
  await expect(reviewer.getByText("Which would a customer want?")).toBeVisible();
  await atScenario(reviewer, 1);
  await press(reviewer, "Trace");
  await expect(reviewer.getByRole("group", { name: "Chosen span" })).toHaveCount(2);
  await expect(reviewer.getByRole("main")).not.toContainText(/doubting|Help desk v|Sample help desk/);
  await label(reviewer, "Tie", "Neither helps.");
  await expect(reviewer.getByText("Nothing left for you to label")).toBeVisible();

  await page.reload();
  await expect(discussion).toContainText("The reviewer: Tie. Neither helps.");
  await expectAccessibleBothWays(page);
  await discussion.getByRole("button", { name: "Delete this comment" }).first().click();
  await discussion.getByRole("button", { name: "Delete for good" }).click({ delay: 600 });
  await expect(discussion.getByRole("listitem")).toHaveCount(1);
});
