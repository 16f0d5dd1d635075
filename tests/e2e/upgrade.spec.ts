import { rmSync } from "node:fs";
import { ADMIN, assay, scratchFolder, serve } from "../support/process";
import { experimentOf, unpackReleased } from "../support/released-installation";
import { expect, test } from "./fixtures";
import { expectAccessible, fill, heading, openSection, press, verdict } from "./steps";

test("a comparison from before an upgrade says so, and one press grades it by today's rules", async ({
  page,
}) => {
  const dataDir = scratchFolder();
  await assay(["restore", "tests/fixtures/0.1.0-graded.backup", "--data", dataDir]).exited;
  const server = await serve(dataDir);

  try {
    await page.goto(server.url);
    await fill(page, { Email: ADMIN.email, Password: ADMIN.password });
    await press(page, "Sign in");
    await openSection(page, "Experiments");
    for (const row of [0, 1])
      await page.getByRole("row", { name: /plain/ }).nth(row).getByRole("checkbox").check();
    await page.getByRole("link", { name: "Compare selected" }).click();

    await expect(verdict(page)).toContainText("city was graded by earlier rules");
    await expect(page.getByRole("row", { name: /^city/ })).toContainText("100.0%");
    await expectAccessible(page);

    await page.getByRole("button", { name: "Grade again by today's rules" }).dblclick();
    await expect(page.getByRole("row", { name: /^city/ })).not.toContainText("100.0%");
    await expect(verdict(page)).not.toContainText("graded by earlier rules");
    await page.getByRole("region", { name: "Candidate" }).getByRole("link").click();
    await expect(page.getByRole("list", { name: "Scores" }).getByRole("listitem")).toHaveText([
      /city.*earlier rules.*100\.0%/,
      /short/,
      /kind/,
      /city.*pass 2\D*1\D*0\.0%/,
    ]);
  } finally {
    await server.stop("SIGKILL");
    rmSync(dataDir, { recursive: true, force: true });
  }
});

const escapeRegExp = (text) => text.replace(/[$.*?{}()[\]\\]/g, "\\$&");

/** An agent, a case, the names in its attempt's tree, and texts that the trace shows in this order. */
const TRACES = [
  ["Plain", "busy", ["Agent", "Model"], ["SystemBe brief.", "UserBe busy.", "Slow down", "A server error"]],
  [
    "Reasoning",
    "long",
    ["Agent", "Model"],
    ["UserGo on and on.", "Not sent: seed", "Thinking of", "Cut off"],
  ],
  ["Google", "capital", ["Agent", "Model"], ["SystemBe brief.", "UserCapital of Norway?"]],
  [
    "Tools",
    "blocked",
    ["Agent", "Model", "refundBlocked", "look_up", "Model"],
    ["Refund order 7.", "Let me look.", "This call was not run", "Order 7 is in Bergen 😀"],
  ],
  [
    "Chat",
    "three",
    ["Agent", "Turn 1", "Model", "Turn 2", "Model", "refundBlocked", "look_up", "Model", "Turn 3", "Model"],
    [
      "SystemBe brief.",
      "UserHello.",
      "Answer to: Hello.",
      "Refund order 7.",
      "Order 7 is in Bergen",
      "Done with",
      "</script> {{x}} 12345678901234567890",
    ],
  ],
  ["App", "capital", ["Agent", "App", "search", "rank"], ["search", "12345678901234567890", "rank"]],
  ["Recorded", "capital", ["Agent", "search", "rank"], ["Norway", "12345678901234567890", "rank"]],
  [
    "claude (coding)",
    "edit",
    [
      "Agent",
      "Reasoning",
      "Message",
      "Skill",
      "Bash",
      "ReadFailed",
      "Write",
      "Message",
      "deploy --preview",
      "4 files changed",
      "Validation",
    ],
    [
      "Let me look.",
      "npm test",
      "3 tests passed",
      "File does not exist.",
      "First build",
      "Removed old.txt",
      "All is well 😀",
    ],
  ],
];

test("a server starts on a data folder of release 0.1.0, and draws its traces", async ({ page }) => {
  const released = unpackReleased();
  const server = await serve(released.dataDir);
  const detail = page.getByRole("group", { name: "Chosen span" });
  async function open(agent, caseId) {
    await page.goto(`${server.url}/acme/evaluate/experiments/${experimentOf(agent)}`);
    await page
      .getByRole("button", { name: new RegExp(`^${caseId}\\b`) })
      .first()
      .click();
  }

  try {
    await page.goto(server.url);
    await fill(page, { Email: ADMIN.email, Password: ADMIN.password });
    await press(page, "Sign in");
    await expect(heading(page, "Home")).toBeVisible();

    for (const [agent, caseId, spans, texts] of TRACES) {
      await open(agent, caseId);
      await expect(page.getByRole("treeitem")).toContainText(spans);
      await expect(detail).toContainText(new RegExp(texts.map(escapeRegExp).join(".*"), "s"));
    }

    await open("Plain", "capital");
    await page.getByRole("tree").press("End");
    await detail.getByRole("radio", { name: "Raw" }).click();
    await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
    await press(detail, "Copy: Request");
    expect(await page.evaluate(() => navigator.clipboard.readText())).toBe(
      '{"model":"small","temperature":0.2,"messages":[{"role":"system","content":"Be brief."},{"role":"user","content":"Capital of Norway?"}]}',
    );
    await expectAccessible(page);
    expect(server.output.stderr).not.toContain('"level":"error"');
  } finally {
    await server.stop("SIGKILL");
    released.remove();
  }
});
