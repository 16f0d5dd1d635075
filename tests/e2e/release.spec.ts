import { assay } from "../support/process";
import { expect, test } from "./fixtures";
import { expectAccessible, field, openSection, press, verdict } from "./steps";

test("a token from Access runs the page's CI snippet, and its experiment passes the publish gate", async ({
  admin: page,
}) => {
  await press(page, "Run the sample");
  await expect(verdict(page)).toContainText("is better");
  await page.getByRole("region", { name: "Candidate" }).getByRole("link").click();
  await press(page, "Use in CI");
  const snippet = await page.getByRole("group", { name: "The command" }).innerText();
  await expectAccessible(page);

  await page.getByRole("link", { name: "Access" }).click();
  await field(page, "Name").fill("Pull requests");
  await field(page, "Expires in").selectOption("7");
  await press(page, "Create the token");
  const token = await page.getByRole("textbox", { name: "Pull requests" }).inputValue();
  await press(page, "Done");
  await expect(page.getByRole("list", { name: "Tokens" })).toContainText("Expires in 7 days");
  expect(await page.reload().then((response) => response.text())).not.toContain(token);
  await expectAccessible(page);
  const access = page.url();

  const [, url, args] = /^ASSAY_URL=(\S+) assay (.*?) --markdown/s.exec(snippet);
  const job = () =>
    assay(args.split(/[\s\\]+/).filter(Boolean), { env: { ASSAY_URL: url, ASSAY_TOKEN: token } }).exited;
  const { code, stdout, stderr } = await job();
  expect([code, stderr]).toEqual([0, expect.stringContaining("expires in 7 days")]);
  await page.goto(stdout.trim().split("\n").at(-1));
  await expect(verdict(page)).toContainText("No clear difference");

  await openSection(page, "Agents");
  await page.getByRole("link", { name: "Help desk v2" }).click();
  await page.getByRole("link", { name: "Release" }).click();
  await field(page, "Score").selectOption({ label: "Right answer, version 1" });
  await field(page, "Least pass rate, %").fill("90");
  await press(page, "Set the gate");
  await expect(page.getByRole("heading", { name: "Snapshot #1 fails the gate" })).toBeVisible();
  await expect(page.getByRole("region", { name: "Evidence" }).getByRole("row")).toHaveCount(3);
  await expectAccessible(page);

  await field(page, "Least pass rate, %").fill("80");
  await page.getByRole("checkbox", { name: "Ignore “Not misleading”" }).check();
  await press(page, "Save the gate");
  await press(page, "Publish");
  await press(page.getByRole("dialog"), "Publish");
  await expect(page.getByRole("heading", { name: "Snapshot #1 is live" })).toBeVisible();

  await openSection(page, "API");
  await page.getByText("Start an experiment.").click();
  await expect(page.getByRole("region", { name: "Experiments" })).toContainText('"agent_snapshot"');
  await expectAccessible(page);

  await page.goto(access);
  await press(page, "Revoke Pull requests");
  await press(page, "Revoke");
  await expect(page.getByText("No token yet")).toBeVisible();
  expect(await job()).toMatchObject({ code: 2, stderr: expect.stringContaining("revoked") });
});
