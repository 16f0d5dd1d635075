import { readFileSync } from "node:fs";
import { range } from "../support/files";
import { latch } from "../support/provider";
import { SEEDED, seededRandom } from "../support/random";
import { expect, test } from "./fixtures";
import { answersReview, atScenario, choice, label, PHONE } from "./label-steps";
import { expectAccessible, field, invite, openSection, otherDevice, press, tab } from "./steps";

async function exportedLabels(page, overview) {
  await page.goto(overview);
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, "Export JSONL")]);
  return readFileSync(await download.path(), "utf8")
    .trim()
    .split("\n")
    .map(JSON.parse);
}

/** A network that is cut on demand, and that even when up loses some saves and some of their replies. */
async function badNetwork(page, random) {
  const network = { isCut: false, stored: new Set(), lostSaves: 0, lostReplies: 0, cuts: 0 };

  async function carry(route) {
    if (network.isCut) return route.abort();
    if (!route.request().url().endsWith("/saveLabel"))
      return route.fulfill({ response: await route.fetch() });

    const luck = random();
    if (luck < 0.15) return (network.lostSaves++, route.abort());
    const response = await route.fetch();
    if ((await response.json()).ok)
      network.stored.add(Number(/Note (\d+)/.exec(route.request().postData())[1]));
    if (luck < 0.4 || network.isCut) return (network.lostReplies++, route.abort());
    return route.fulfill({ response });
  }

  // One at a time, so that no reply can tell the page of a label before `stored` has it.
  let last = Promise.resolve();
  await page.route("**/api/console/*", (route) => (last = last.then(() => carry(route))));

  network.setCut = async (isCut) => {
    if (isCut && !network.isCut) network.cuts++;
    network.isCut = isCut;
    await page.context().setOffline(isCut);
  };
  return network;
}

/** Calls back with every text that the page ever shows. */
async function watchText(page, onText) {
  await page.exposeFunction("reportText", onText);
  await page.addInitScript(() =>
    new MutationObserver(() => window.reportText(document.querySelector("main")?.innerText ?? "")).observe(
      document,
      {
        subtree: true,
        childList: true,
        characterData: true,
      },
    ),
  );
}

test("on a phone whose network comes and goes, 30 labels arrive once each, and none is counted before it has", async ({
  admin,
}) => {
  const phone = await invite(admin, "reviewer", PHONE);
  const overview = await answersReview(admin, 30, {
    async prepare() {
      await admin.getByRole("checkbox", { name: "The reviewer" }).check();
      // A blind review keeps its labels from anyone who has yet to give their own.
      await admin.getByRole("checkbox", { name: /^Admin/ }).uncheck();
    },
  });
  const random = seededRandom(SEEDED.seed);
  const network = await badNetwork(phone, seededRandom(SEEDED.seed + 1));

  const untrue = [];
  const counts = new Set();
  await watchText(phone, (text) => {
    const count = Number(
      /(\d+) labelled by you/.exec(text)?.[1] ?? /You have labelled (\d+)/.exec(text)?.[1] ?? 0,
    );
    const [, saved] = /Scenario (\d+) saved/.exec(text) ?? [];
    counts.add(count);
    if (count > network.stored.size) untrue.push(`counted ${count} of ${network.stored.size}`);
    if (saved && !network.stored.has(Number(saved))) untrue.push(`said that ${saved} was saved`);
    if (text.includes("Nothing left") && network.stored.size < 30) untrue.push("said that nothing was left");
    if (text.includes("Couldn't save")) untrue.push("took its own save for a clash");
  });
  await phone.goto(`${overview}/annotate`);

  const done = [];
  for (const step of range(30)) {
    const fresh = phone.locator(
      ["[data-scenario]", ...done.map((n) => `:not([data-scenario="${n}"])`)].join(""),
    );
    await expect(
      fresh.or(phone.getByText(/cannot be reached|Not everything is saved/)).first(),
    ).toBeVisible();
    if (!(await fresh.isVisible())) await network.setCut(false);

    const number = Number(await fresh.getAttribute("data-scenario"));
    await choice(phone, number % 3 ? "Yes" : "No").tap();
    await field(phone, "Note").fill(`Note ${number}`);
    await network.setCut(random() < 0.45);
    await phone.getByRole("button", { name: "Save and next" }).tap();
    await expect(phone.locator(`[data-scenario="${number}"]`)).toHaveCount(0);
    done.push(number);

    if (step % 10 === 5) {
      // The page itself loads, but what was waiting has had no chance to leave.
      await phone.context().setOffline(false);
      await phone.reload();
    }
  }
  await network.setCut(false);

  await expect(phone.getByText("Nothing left for you to label")).toBeVisible({ timeout: 60_000 });
  await expect(phone.getByText("You have labelled 30 scenarios.")).toBeVisible();
  await phone.unrouteAll({ behavior: "ignoreErrors" });
  expect(untrue).toEqual([]);
  expect(Math.min(network.cuts, network.lostSaves, network.lostReplies, counts.size)).toBeGreaterThan(2);

  const labels = await exportedLabels(admin, overview);
  expect(labels.map((row) => `${row.id} ${row["Good answer"]} ${row.note}`).sort()).toEqual(
    range(30)
      .map((n) => `c${n + 1} ${(n + 1) % 3 > 0} Note ${n + 1}`)
      .sort(),
  );
});

test("unsent labels show as unsaved, outlast the tab, and are sent from any page", async ({
  admin,
  context,
}) => {
  const overview = await answersReview(admin, 2);
  await context.route("**/saveLabel", (route) => route.abort());
  await tab(admin, "Annotate");
  await label(admin, "Yes");
  await atScenario(admin, 2);
  await expect(admin.getByText("1 label not saved yet")).toBeVisible();
  await expect(admin.getByText("0 labelled by you")).toBeVisible();
  await label(admin, "No");
  await expect(admin.getByText("Not everything is saved yet")).toBeVisible();
  await admin.close();

  const page = await context.newPage();
  await page.goto(`${overview}/scenarios`);
  await expect(page.getByRole("row")).toContainText([
    "Scenario",
    /Not saved yet: (Yes|No)/,
    /Not saved yet: (Yes|No)/,
  ]);
  await openSection(page, "Home");
  await expect(page.getByText("2 labels not saved yet")).toBeVisible();
  await expectAccessible(page);

  await context.unrouteAll();
  await expect(page.getByText("not saved yet")).toHaveCount(0);
  expect((await exportedLabels(page, overview)).map((row) => row["Good answer"])).toEqual([true, false]);
});

test("a label that is changed while its reply is lost is no clash", async ({ admin: page }) => {
  const overview = await answersReview(page, 2);
  await page.route("**/saveLabel", (route) => route.fetch().then(() => route.abort()));
  await tab(page, "Annotate");
  await label(page, "Yes");
  await expect(page.getByText("1 label not saved yet")).toBeVisible();
  await press(page, "Previous scenario");
  await atScenario(page, 1);
  await label(page, "No");
  await page.unrouteAll({ behavior: "wait" });

  await expect(page.getByText("Scenario 1 saved")).toBeVisible();
  expect((await exportedLabels(page, overview)).map((row) => row["Good answer"])).toEqual([true, false]);
});

test("a label from an older copy shows the clash, keeps its text, and replaces only when told to", async ({
  admin: page,
}) => {
  const overview = await answersReview(page, 2);
  await tab(page, "Annotate");
  await atScenario(page, 1);
  const other = await otherDevice(page);
  await other.goto(`${overview}/annotate`);
  await label(other, "Yes", "From the other device");
  await expect(other.getByText("Scenario 1 saved")).toBeVisible();

  // The draft's reply comes last, and must not make the older copy look fresh.
  const draftReply = latch();
  await page.route("**/saveDraft", (route) => draftReply.opened.then(() => route.continue()));
  await label(page, "No", "From the older copy");
  await expect(page.getByText("Couldn't save scenario 1. You have labelled it in another tab")).toBeVisible();
  await Promise.all([page.waitForResponse(/saveDraft/), draftReply.open()]);
  await page.getByRole("link", { name: "Compare" }).click();
  const sheet = page.getByRole("dialog");
  await expect(sheet.getByText("Note: From the other device")).toBeVisible();
  await page.reload();
  await expect(sheet.getByText("Note: From the other device")).toBeVisible();
  await expect(field(sheet, "Note")).toHaveValue("From the older copy");
  await expectAccessible(page);

  await press(sheet, "Replace and next");
  await expect(sheet.getByText("Scenario 1 saved")).toBeVisible();
  expect((await exportedLabels(page, overview)).map(({ note }) => note)).toEqual([
    "From the other device",
    "From the older copy",
  ]);
});

test("a settlement from an older copy shows the clash, and can be given up", async ({ admin: page }) => {
  const reviewer = await invite(page, "reviewer");
  const overview = await answersReview(page, 1, {
    async prepare() {
      await page.getByRole("checkbox", { name: "The reviewer" }).check();
      await field(page, "Labels for each scenario").fill("2");
    },
  });
  for (const [rater, answer] of [
    [page, "Yes"],
    [reviewer, "No"],
  ]) {
    await rater.goto(`${overview}/annotate`);
    await label(rater, answer);
    await expect(rater.getByText("Nothing left for you to label")).toBeVisible();
  }

  const other = await otherDevice(page);
  for (const [editor, answer] of [
    [page, "Yes"],
    [other, "No"],
  ]) {
    await editor.goto(`${overview}/disagreements`);
    await press(editor, "Settle 1 disagreement");
    await choice(editor, answer).check();
    await field(editor, "Note").fill(`Ruled ${answer}`);
  }
  await press(other, "Settle and next");
  await expect(other.getByText("No disagreements to settle")).toBeVisible();
  await press(page, "Settle and next");

  await page.getByRole("link", { name: "Compare" }).click();
  const form = page.getByRole("form", { name: "Settlement" });
  await expect(form).toContainText(/The labels have changed.*Note: Ruled No/);
  await expect(field(form, "Note")).toHaveValue("Ruled Yes");
  await press(form, "Discard draft");
  await expect(field(form, "Note")).toHaveValue("Ruled No");
  await page.keyboard.press("Escape");
  await expect(page.getByText("Couldn't save")).toHaveCount(0);
});

test("a label that a closed review refuses is not counted, and is saved once it reopens", async ({
  admin,
}) => {
  const overview = await answersReview(admin, 2);
  const phone = await otherDevice(admin, PHONE);
  await phone.goto(`${overview}/annotate`);
  await atScenario(phone, 1);
  await phone.context().setOffline(true);
  await label(phone, "Yes");
  await press(admin, "Close review");
  await expect(admin.getByRole("button", { name: "Reopen" })).toBeVisible();

  await phone.context().setOffline(false);
  await expect(phone.getByText("Couldn't save scenario 1. This review is closed.")).toBeInViewport();
  await expect(phone.getByText("You have labelled 0 scenarios.")).toBeVisible();
  await expect(phone.getByText("Closed", { exact: true })).toBeVisible();

  await press(admin, "Reopen");
  await expect(admin.getByRole("button", { name: "Close review" })).toBeVisible();
  await press(phone, "Save again");
  await expect(phone.getByText("1 labelled by you")).toBeVisible();
  await expect(phone.getByText("Closed", { exact: true })).toHaveCount(0);
});
