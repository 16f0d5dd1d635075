import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { stringify } from "yaml";
import { assay, scratchFolder } from "../support/process";
import { commitAll } from "../support/repository";
import { expect, test } from "./fixtures";
import {
  addConnection,
  createReview,
  expectAccessibleBothWays,
  field,
  openSection,
  press,
  tab,
  verdict,
} from "./steps";

/** It prints its skill until the test lets it go, then leaves a picture and a page. */
const AGENT = `const fs = require("fs");
const skill = fs.readFileSync("SKILL.md", "utf8");
let line = 0;
const timer = setInterval(() => {
  console.error(skill, ++line);
  if (!fs.existsSync(process.env.RELEASE)) return;
  clearInterval(timer);
  fs.writeFileSync("dot.svg", '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><script>alert(1)</script></svg>');
  fs.writeFileSync("page.html", "<script>alert(1)</script>");
  console.log(skill);
}, 50);`;

async function makeToken(page, name, kind) {
  await page.goto(page.url().replace(/evaluate.*/, "evaluate/account/access"));
  if (kind) await page.getByRole("radio", { name: kind }).click();
  await field(page, "Name").fill(name);
  await press(page, "Create the token");
  return page.getByRole("textbox", { name }).inputValue();
}

test("a runner's runs show as cards whose logs stay put, and end on the comparison", async ({
  admin: page,
  server,
  provider,
}) => {
  const root = scratchFolder();
  const [cwd, release] = [path.join(root, "suite"), path.join(root, "release")];
  const write = (name, text) => writeFileSync(path.join(cwd, name), text);
  const suite = {
    name: "skills",
    cases: [{ id: "task", prompt: "Go", expected: "new" }],
    guidance: ["SKILL.md"],
    agents: { coder: { kind: "command", command: [process.execPath, "./agent.cjs"], env: ["RELEASE"] } },
    evaluators: [{ name: "Right", kind: "assertion", check: "equals" }],
  };
  mkdirSync(cwd);
  for (const [name, text] of Object.entries({
    "assay.yaml": stringify(suite),
    "agent.cjs": AGENT,
    "SKILL.md": "old",
  }))
    write(name, text);
  commitAll(cwd);
  write("SKILL.md", "new");

  const env = { ASSAY_URL: server.url, ASSAY_TOKEN: await makeToken(page, "Laptop"), RELEASE: release };
  const runner = assay(["connect"], { cwd, env });
  try {
    await page.goto(await runner.printed(/ at (http\S+)\n/));
    const address = new URL(page.url()).pathname;
    // The page asks for this once its script runs, and only then can it keep what is chosen.
    await page.waitForResponse(/getRunner/);
    await field(page, "Runs").selectOption("4");
    await field(page, "Base ref").selectOption("main");
    await page.reload();
    await expect(field(page, "Runs")).toHaveValue("4");
    await press(page, "Compare");
    // Four run at once, two on each side.
    await expect(page.getByRole("article")).toHaveCount(2);

    const log = page.getByRole("article").first().getByRole("group", { name: "Log before" });
    const lineCount = async () => (await log.innerText()).split("\n").length;
    await expect(log).toContainText("old 30");
    await log.evaluate((element) => (element.scrollTop = 60));
    await expect(log).toContainText(`old ${(await lineCount()) + 40}`);
    expect(await log.evaluate((element) => element.scrollTop)).toBe(60);

    writeFileSync(release, "");
    await expect(page.getByText("Passed", { exact: true })).toHaveCount(4);
    await expect(page.getByRole("link", { name: "Open the comparison" })).toBeVisible();
    expect([new URL(page.url()).pathname, await log.evaluate((element) => element.scrollTop)]).toEqual([
      address,
      60,
    ]);
    await expectAccessibleBothWays(page);
    await page.getByRole("link", { name: "Open the comparison" }).click();
    await expect(verdict(page)).toContainText("+100.0 points");

    await page.getByRole("region", { name: "Candidate" }).getByRole("link").click();
    await page.getByRole("region", { name: "Attempts" }).getByRole("button").first().click();
    await expect(page.getByRole("img", { name: "files/dot.svg" })).toHaveJSProperty("naturalWidth", 9);
    for (const [name, type] of [
      ["page.html", "text/plain"],
      ["dot.svg", "image/svg"],
    ]) {
      const href = await page.getByRole("link", { name: `Download files/${name}` }).getAttribute("href");
      const headers = (await page.request.get(server.url + href)).headers();
      expect(headers).toMatchObject({
        "content-type": expect.stringContaining(type),
        "content-security-policy": expect.stringMatching(/^sandbox;/),
      });
      expect((await fetch(server.url + href)).status).toBe(401);
    }
    await page.keyboard.press("Escape");

    await createReview(page, "Look", () => {});
    await tab(page, "Annotate");
    await page.getByRole("button", { name: /^Run\b/ }).click();
    await expect(page.getByRole("region", { name: "Output" })).toContainText("new");

    expect((await runner.stop("SIGINT")).code).toBe(0);
    await openSection(page, "Runners");
    await expect(page.getByRole("row", { name: /^skills on/ })).toContainText("Offline");

    await addConnection(page, "Shared", { url: provider.url });
    const agents = {
      bot: { kind: "model", model: { connection: "Shared", model: "small" }, prompt: "{{prompt}}" },
    };
    write("assay.yaml", stringify({ ...suite, agents }));
    const key = await makeToken(page, "Proxy", "Virtual key");
    const run = (more) => assay(["run", "--transport", "proxy"], { cwd, env: { ...env, ...more } }).exited;
    provider.answer = () => "new";
    expect(await run({ ASSAY_VIRTUAL_KEY: key })).toMatchObject({ code: 0 });
    expect(await run({ ASSAY_VIRTUAL_KEY: env.ASSAY_TOKEN })).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("live virtual key"),
    });
    expect(
      (await fetch(`${server.url}/management/v1/token`, { headers: { authorization: `Bearer ${key}` } }))
        .status,
    ).toBe(401);
    expect(
      JSON.parse(
        readFileSync(
          path.join(
            cwd,
            "assay-results",
            readdirSync(path.join(cwd, "assay-results")).sort().at(-1),
            "result.json",
          ),
        ),
      ).transport,
    ).toBe("proxy");
  } finally {
    await runner.stop("SIGKILL");
    rmSync(root, { recursive: true, force: true });
  }
});
