import { readdirSync } from "node:fs";
import { chatApp } from "../support/chat-traffic";
import { scriptKilobytes } from "../support/script-size";
import { expectListsWhole } from "./clipped-text";
import { createAdmin, expect, test } from "./fixtures";
import { CASES_FILE, givenLongNames } from "./long-names";
import {
  expectAccessible,
  expectAccessibleBothWays,
  field,
  heading,
  openForm,
  openSection,
  press,
  runSample,
  verdict,
} from "./steps";

const PAGES = readdirSync("app/[org]/evaluate", { recursive: true })
  .filter((file) => file.endsWith("page.tsx"))
  .map((file) => file.replace(/\(\w+\)\//, "").replace(/\/?page\.tsx$/, ""))
  // These need a runner and a theme, and are in the tests of those.
  .filter((route) => !["runners/[id]", "themes/[id]"].includes(route));

const ID = /[\da-f-]{36}/;

/** For the two pages that people spend their time on. */
const MOST_SCRIPT_KB = 250;

/** Sends a trace, and gives its id, which is also its session's. */
async function sendTrace(page, home) {
  await page.goto(`${home}/traces?connect=true`);
  const sheet = page.getByRole("dialog");
  await expect(sheet.getByRole("group", { name: "Run your app" })).toContainText(new URL(home).origin);
  await press(sheet, "Make a key");
  const lines = sheet.getByRole("group", { name: "Run your app" }).filter({ hasNotText: "YOUR_KEY" });
  const app = chatApp(new URL(home).origin, /Bearer%20(.+?)'/.exec(await lines.innerText())[1]);

  const traceId = "ab".repeat(16);
  const [question, answer] = ["Where is my order? ".repeat(20), "It is on its way. ".repeat(40)];
  await app.send([{ traceId, question, answer, sessionId: traceId, userId: `${traceId}@example.com` }]);
  await app.feedback({ traceId, name: "Whether this answer solved the customer's problem", value: false });
  return traceId;
}

/** A page of one thing shows the first in its list, or for an experiment the baseline of `comparison`. */
async function visitEveryPage(page, comparison, check) {
  const home = comparison.replace(/\/experiments\/.*/, "");
  const ids = { experiments: ID.exec(comparison)[0] };
  for (const section of ["Reviews", "Datasets", "Agents", "Evaluators", "Monitors", "Connections"]) {
    await openSection(page, section);
    const link = page.getByRole("table").getByRole("link").first();
    ids[section.toLowerCase()] = ID.exec(await link.getAttribute("href"))[0];
  }
  ids.traces = await sendTrace(page, home);

  for (const route of PAGES) {
    const response = await page.goto(`${home}/${route.replace("[id]", ids[route.split("/")[0]])}`);
    expect(response.status(), route).toBe(200);
    await expect(page.getByRole("heading", { level: 1 })).toBeVisible();
    await check(page);
  }
}

test.use({ serverEnv: {} });

test("every page is accessible, fits and logs no error, in light and dark", async ({ page, server }) => {
  await page.goto(server.setupLink);
  await expectAccessibleBothWays(page);
  await createAdmin(page, server.setupLink);
  await expectAccessibleBothWays(page);

  await runSample(page);
  const comparison = page.url();
  await page.getByRole("list", { name: "Cases" }).getByRole("button").first().click();
  await expect(page.getByRole("dialog")).toContainText("Trace");
  await expectAccessibleBothWays(page);
  await page.keyboard.press("Escape");

  await page.getByRole("link", { name: "Review side by side" }).click();
  await field(page, "Name").fill("Which is better?");
  await press(page, "Create review");
  await expect(heading(page, "Which is better?")).toBeVisible();
  const annotate = `${page.url().replace(/\/scenarios$/, "")}/annotate`;
  expect(await scriptKilobytes(page, comparison, verdict(page))).toBeLessThanOrEqual(MOST_SCRIPT_KB);
  expect(
    await scriptKilobytes(page, annotate, page.getByRole("form", { name: "Your label" })),
  ).toBeLessThanOrEqual(MOST_SCRIPT_KB);

  await visitEveryPage(page, comparison, expectAccessibleBothWays);

  await openSection(page, "Members");
  await press(page, "Create a link");
  const invitation = await field(page, "Invitation link").inputValue();
  await page.context().clearCookies();
  for (const url of [invitation, `${server.url}/login`, `${server.url}/no/such/page`]) {
    await page.goto(url);
    await expectAccessibleBothWays(page);
  }
});

test("no list hides or clips a fact, however long the names", async ({ admin: page, provider }) => {
  const comparison = await givenLongNames(page, provider);
  for (const view of await page.getByRole("navigation", { name: "Views" }).getByRole("button").all()) {
    await view.click();
    await expect(view).toHaveAttribute("aria-current", "page");
    await expectListsWhole(page);
  }

  await openSection(page, "Experiments");
  await page.getByRole("table").getByRole("link").last().click();
  await page.getByRole("region", { name: "Attempts" }).getByRole("button").first().click();
  await expect(page.getByRole("dialog")).toContainText("Trace");
  await expectListsWhole(page);
  await page.keyboard.press("Escape");

  await openForm(page, "Datasets", "Import cases");
  await field(page, "File of cases").setInputFiles(CASES_FILE);
  await expect(page.getByRole("region", { name: "Preview" })).toBeVisible();
  await expectListsWhole(page);

  await visitEveryPage(page, comparison, expectListsWhole);
});

test("a phone's menu leads to every section, and closes behind it", async ({ admin: page }) => {
  const links = page.getByRole("navigation", { name: "Main" }).getByRole("link");
  const sections = await links.allInnerTexts();
  expect(sections).toContain("Audit log");

  await page.setViewportSize({ width: 390, height: 844 });
  await press(page, "Menu");
  for (const section of sections) await expect(links.getByText(section)).toBeInViewport({ ratio: 1 });
  await expectAccessible(page);
  await page.keyboard.press("Escape");
  await expect(links).toHaveCount(0);

  await openSection(page, "Audit log");
  await expect(links).toHaveCount(0);
});
