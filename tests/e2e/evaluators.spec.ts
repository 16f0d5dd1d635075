import { readFileSync } from "node:fs";
import { jsonLines, range } from "../support/files";
import { fencedIn, refusal, says } from "../support/provider";
import { expect, test } from "./fixtures";
import {
  addConnection,
  expectAccessible,
  field,
  fill,
  heading,
  importCases,
  launch,
  openForm,
  openMoreSettings,
  openSection,
  press,
  tab,
  upload,
} from "./steps";

const SECRETS = {
  key: "sk-e2e-provider-key",
  header: "header-secret-value",
  client: "client-secret-value",
  token: "issued-access-token",
};

const CASES = jsonLines(range(6).map((n) => ({ id: `c${n}`, question: `Order ${n}`, expected: "Shipped" })));

const evaluatorTab = (page, name) =>
  page.getByRole("navigation", { name: "Evaluator" }).getByRole("link", { name }).click();

/** A model with a tool, a judge, a token URL and a shop in one. The shop and one refusal quote every secret that they get. */
function answer({ path, prompt, headers, body, toolResults }) {
  const quoted = JSON.stringify(headers);
  if (path === "/token") return { body: { access_token: SECRETS.token, expires_in: 3600 } };
  if (path === "/orders") return `Order ${body.number} is shipped. ${quoted}`;
  if (!prompt) return "The shop is open.";
  if (prompt.startsWith("Criteria"))
    return says({ pass: prompt.includes("Be lenient") || !/Order [01]/.test(fencedIn(prompt, "input")) });
  if (prompt === "Order 5") return refusal(400, `Bad request with ${quoted}`);
  return toolResults.length > 0
    ? toolResults[0]
    : { calls: [["find_order", { number: Number(prompt.at(-1)) }], ["refund"]] };
}

async function addShop(page, url) {
  await openForm(page, "Connections", "New connection");
  await field(page, "Kind").selectOption("http");
  await openMoreSettings(page);
  await field(page, "Authenticate with").selectOption("oauth");
  await press(page, "Add a secret header");
  await fill(page, {
    ...{
      Name: "Shop",
      "Base URL": url,
      "Token URL": `${url}/token`,
      "Client id": "assay",
      "Client secret": SECRETS.client,
    },
    ...{ Header: "X-Tenant", "Header value": SECRETS.header, "Calls at once": "2" },
  });
  await expectAccessible(page);
  await press(page, "Save connection");
  await expect(heading(page, "Shop")).toBeVisible();
}

async function addAgentWithTools(page) {
  await openForm(page, "Agents", "New agent");
  await field(page, "Name").fill("Clerk");
  for (const _ of range(2)) await press(page, "Add a tool");

  const [find, refund] = [1, 2].map((number) => page.getByRole("group", { name: `Tool ${number}` }));
  await press(find, "Add an argument");
  await fill(find, { "Tool name": "find_order", "What it does": "Looks an order up.", Argument: "number" });
  await field(find, "Type").selectOption("integer");
  await find.getByLabel("Read-only").check();
  await field(find, "Answered by").selectOption("connection");
  await field(find, "Connection").selectOption("Shop");
  await field(find, "Path").fill("/orders");
  await fill(refund, { "Tool name": "refund", "What it does": "Pays back.", Reply: "Done" });

  await expect(page.getByRole("region", { name: "Request preview" })).toContainText('"find_order"');
  await expectAccessible(page);
  await press(page, "Save agent");
  await expect(heading(page, "Clerk")).toBeVisible();
  await press(page, "Save agent");
  await expect(page.getByText("The configuration has not changed.")).toBeVisible();
}

test("an admin builds a judge, caps it, checks it against people and changes it, and no secret shows", async ({
  admin: page,
  provider,
  server,
}) => {
  provider.answer = answer;
  const received = [];
  page.on("response", (response) => received.push(response.text().catch(() => "")));

  await importCases(page, "Orders", upload("orders.jsonl", CASES));
  await addShop(page, provider.url);
  await addConnection(page, "Models", {
    url: provider.url,
    apiKey: SECRETS.key,
    fields: { "Input price": "1000", "Output price": "0" },
  });
  await addAgentWithTools(page);

  await openForm(page, "Evaluators", "New evaluator");
  await page.getByRole("radio", { name: "Judge" }).click();
  await press(page, "Correctness");
  await press(page, "Save evaluator");
  await expect(heading(page, "Correctness")).toBeVisible();
  const evaluator = page.url();

  await openSection(page, "Usage");
  await field(page, "Monthly judge cap in USD").fill("0.2");
  await press(page, "Save caps");
  await expect(page.getByText("$0.00 of $0.20 this month")).toBeVisible();

  await launch(page, { baseline: "Clerk", fields: { "Calls at once": "1" } });
  const experiment = page.url();
  await expect(page.getByText("Waiting at a cap")).toBeVisible();
  await expect(page.getByText("The team's monthly judge cap is used up.")).toBeVisible();
  await page.getByRole("link", { name: "Open Usage" }).click();
  await expect(page.getByRole("region", { name: "Spend" })).toContainText("Generation$1.00 Grading$0.20");
  await expectAccessible(page);
  await field(page, "Monthly judge cap in USD").fill("10");
  await press(page, "Save caps");
  await expect(page.getByText("Caps saved")).toBeVisible();

  await page.goto(experiment);
  await expect(page.getByText("Finished with errors")).toBeVisible();
  await expect(page.getByRole("list", { name: "Scores" })).toContainText("Unchecked judge");
  await press(page, "c0");
  for (const text of ["Order 0 is shipped.", '"x-tenant":"[key]"', "refundBlocked", "Unchecked judge"])
    await expect(page.getByRole("dialog")).toContainText(text);
  await page.keyboard.press("Escape");

  await page.goto(evaluator);
  await evaluatorTab(page, "Test");
  await press(page, "Test version 1");
  await expect(page.getByRole("region", { name: "Test of version 1" })).toContainText("5 calls, $0.50");
  await expectAccessible(page);

  await evaluatorTab(page, "Calibration");
  await press(page, "Send a sample to review");
  await tab(page, "Annotate");
  for (const _ of range(5)) {
    await expect(page.getByText(/Order \d is shipped/).first()).toBeVisible();
    await page.getByRole("radio", { name: "Yes" }).click();
    await Promise.all([page.waitForResponse(/saveLabel/), page.keyboard.press("Control+Enter")]);
  }
  await page.goto(`${evaluator}/calibration`);
  await expect(page.getByRole("region", { name: "Agreement" })).toContainText(
    "It agrees with people on 3 of 5",
  );
  await expect(page.getByRole("list", { name: "Disagreements" }).getByRole("listitem")).toHaveCount(1);
  await expect(page.getByText("Held out, and not listed: 1.")).toBeVisible();
  await expectAccessible(page);

  await evaluatorTab(page, "Setup");
  await field(page, "Checklist").fill("Be lenient");
  await press(page, "Save evaluator");
  await expect(page.getByText("Saved as version 2")).toBeVisible();
  await evaluatorTab(page, "Versions");
  await expect(page.getByRole("region", { name: "What changed" })).toContainText("Be lenient");
  await evaluatorTab(page, "Rules");
  await press(page, "Add a dataset");
  await page.getByRole("menuitem", { name: "Orders" }).click();
  await expect(page.getByRole("button", { name: "Remove Orders" })).toBeVisible();

  await page.goto(experiment);
  await press(page, "Grade again");
  await expect(page.getByRole("dialog")).toContainText("Calls5");
  await press(page, "Grade");
  await expect(page.getByRole("list", { name: "Scores" }).getByRole("listitem")).toContainText([
    "60.0%",
    /Correctness v2.*100\.0%/,
  ]);
  await page.getByRole("radio", { name: "Passes differ" }).click();
  await expect(page.getByRole("row", { name: "Fail Pass" })).toHaveCount(2);

  const exported = [];
  for (const format of ["CSV", "JSON"]) {
    await press(page, "Export");
    const [download] = await Promise.all([
      page.waitForEvent("download"),
      page.getByRole("menuitem", { name: `By row, as ${format}` }).click(),
    ]);
    exported.push(readFileSync(await download.path(), "utf8"));
  }
  for (const section of ["Audit log", "Connections"]) await openSection(page, section);
  await page.getByRole("link", { name: "Shop" }).click();
  await press(page, "Test");
  await expect(page.getByText("does not ask for the credentials there")).toBeVisible();

  expect(exported[0]).toContain("Bad request with");
  const everything = [
    ...(await Promise.all(received)),
    ...exported,
    server.output.stdout,
    server.output.stderr,
  ].join("\n");
  for (const secret of Object.values(SECRETS)) expect(everything.includes(secret), secret).toBe(false);
});
