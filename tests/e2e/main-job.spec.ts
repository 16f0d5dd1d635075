import { range } from "../support/files";
import { latch } from "../support/provider";
import { createAdmin, expect, test } from "./fixtures";
import { field, heading, press, upload, verdict } from "./steps";

const CSV = [
  "Ticket;Question;Right answer",
  ...range(40).map((n) => `t${n};What is ${n} + ${n}?;${2 * n}`),
].join("\r\n");

/** Careless unless told otherwise: it gets only one sum in four right. Told to take care, it misses only the first. */
function arithmetic({ prompt, body }) {
  const n = Number(/\d+/.exec(prompt)?.[0]);
  const isRight = body.messages[0].content === "Take care." ? n !== 0 : n % 4 === 0;
  return `Answer: ${isRight ? 2 * n : -1}`;
}

test.use({ serverEnv: {} });

test("from the first start to a verdict on a new prompt", async ({ page, server, provider }) => {
  provider.answer = arithmetic;
  await createAdmin(page, server.setupLink);
  await expect(page).toHaveURL(`${server.url}/acme-labs/evaluate`);

  await page.getByRole("link", { name: "Import cases" }).click();
  await field(page, "File of cases").setInputFiles(upload("Sums.csv", CSV));
  await expect(page.getByRole("cell", { name: "What is 3 + 3?" })).toBeVisible();
  await field(page, "Use of Ticket").selectOption("Id");
  await field(page, "Use of Right answer").selectOption("Expected");
  await press(page, "Import 40 cases");

  await page.getByRole("link", { name: "Add a connection" }).click();
  await field(page, "Name").fill("Local");
  await field(page, "Base URL").fill(`${provider.url}/v1`);
  await field(page, "API key").fill("sk-e2e-0123456789");
  await field(page, "Model").fill("small");
  await field(page, "Input price").fill("1");
  await field(page, "Output price").fill("10");
  await press(page, "Test");
  await expect(page.getByText(/small answered in/)).toBeVisible();
  await press(page, "Save connection");

  for (const [name, system] of [
    ["Old", ""],
    ["New", "Take care."],
  ]) {
    await page.getByRole("link", { name: "Add an agent" }).click();
    await field(page, "Name").fill(name);
    await field(page, "System prompt").fill(system);
    await expect(field(page, "Prompt")).toHaveValue("{{Question}}");
    await expect(page.getByRole("region", { name: "Request preview" })).toContainText(
      '"content": "What is 0 + 0?"',
    );
    await press(page, "Save agent");
  }

  await page.getByRole("link", { name: "Add an evaluator" }).click();
  await field(page, "Name").fill("Correct");
  await field(page, "Check").selectOption("Is the number");
  await field(page, "Extract with a pattern").fill("Answer: (.*)");
  await field(page, "Example output").fill("Answer: 1,000");
  await field(page, "Example expected answer").fill("1000");
  await expect(page.getByText("Passes. It is 1000.")).toBeVisible();
  await press(page, "Save evaluator");

  await page.getByRole("link", { name: "Launch" }).click();
  await expect(page.getByText("This will make 80 calls")).toBeVisible();
  expect(provider.requests, "nothing but the connection's test has been sent").toHaveLength(1);

  const rest = latch();
  provider.answer = async (request) => (
    Number(/\d+/.exec(request.prompt)[0]) >= 10 && (await rest.opened),
    arithmetic(request)
  );
  await press(page, "Launch");
  await expect(page.getByRole("region", { name: "Candidate" })).toContainText("Generation10 of 40");
  await expect(verdict(page)).toHaveCount(0);
  rest.open();

  await expect(verdict(page).getByRole("heading")).toHaveText(
    /^New is better: \+72\.5 points \(\d\d\.\d to \d\d\.\d\) on 40 cases$/,
  );
  await expect(page.getByRole("region", { name: "Baseline" })).toContainText(
    "40 graded · 0 errored · 0 missing",
  );
  await expect(page.getByRole("region", { name: "Baseline" })).toContainText("Spent$0.012");
  expect(provider.requests).toHaveLength(81);

  const first = page.getByRole("list", { name: "Cases" }).getByRole("listitem").first();
  await expect(first).toContainText("t0Regression");
  await press(first, "t0");
  await expect(page.getByRole("dialog").getByRole("region", { name: "New" })).toContainText(
    "It is -1, not 0.",
  );
  await page.keyboard.press("Escape");

  await page.getByRole("radio", { name: "Improvements 30" }).click();
  await expect(page.getByRole("list", { name: "Cases" }).getByRole("listitem")).toHaveCount(30);
  await page.reload();
  await expect(page.getByRole("list", { name: "Cases" }).getByRole("listitem")).toHaveCount(30);

  await page.getByRole("link", { name: "Swap baseline and candidate" }).click();
  await expect(verdict(page)).toContainText("Old is worse: −72.5 points");

  await page.getByRole("region", { name: "Candidate" }).getByRole("link").click();
  await expect(heading(page, "Old")).toBeVisible();
  await press(page, "t4");
  const attempt = page.getByRole("dialog");
  await attempt.getByRole("treeitem", { name: "Model call" }).click();
  await attempt.getByRole("radio", { name: "Raw" }).click();
  for (const text of [
    "What is 4 + 4?",
    "Answer: 8",
    "It is 8.",
    "100 in, 20 out",
    "$0.0003",
    "Latency",
    `POST ${provider.url}/v1/chat/completions`,
  ]) {
    await expect(attempt).toContainText(text);
  }
});
