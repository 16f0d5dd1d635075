import { packTrace } from "@/lib/core/trace/pack";
import { newSpan, said } from "@/lib/core/trace/spans";
import { range } from "../support/files";
import { refusal } from "../support/provider";
import { expect, test } from "./fixtures";
import { apiOf, expectAccessibleBothWays, press } from "./steps";

const MARKUP = '<img src="x" onerror="alert(1)"> **as typed**';
const LONG_NUMBER = "12345678901234567890123";

/** Runs the agent that `configOf` gives on one case, and opens the attempt. */
async function openAttempt({ page, server, provider }, kind, configOf, input) {
  const base = page.url().split("/evaluate")[0];
  const api = await apiOf(page, server);
  const connect = async (name, kind, models) =>
    (await api("POST", "/connections", { name, kind, baseUrl: provider.url, models })).id;
  const app = await connect("Shop", "http");
  const connection = await connect("Models", "openai", [{ name: "small" }]);

  const { id: datasetId } = await api("POST", "/evaluation/datasets", { name: "Questions" });
  await api("POST", `/evaluation/datasets/${datasetId}/items`, { items: [{ id: "only", input }] });
  const config = { kind, ...configOf({ app, model: { connection, model: "small" } }) };
  const { id: agentId, snapshotId } = await api("POST", "/agents", { name: "Clerk", config });
  const subject = { kind: "agent_snapshot", agentId, snapshotId };
  const { id } = await api("POST", "/evaluation/experiments", { datasetId, subject, evaluatorIds: [] });

  await page.goto(`${base}/evaluate/experiments/${id}`);
  await expect(page.getByText("Finished", { exact: true })).toBeVisible();
  await press(page, "only");
  return viewIn(page);
}

function viewIn(page) {
  const [tree, detail] = [page.getByRole("tree"), page.getByRole("group", { name: "Chosen span" })];
  return {
    ...{ tree, detail },
    rows: tree.getByRole("treeitem"),
    chosen: tree.getByRole("treeitem", { selected: true }),
    messages: (name = "Conversation") => detail.getByRole("list", { name }).locator("> li"),
    card: (name) => detail.getByRole("group", { name, exact: true }),
  };
}

test("a model's tool calls stand beside their results, and its exact request can be copied", async ({
  admin: page,
  server,
  provider,
}) => {
  const calls = [["find_order", { number: 7 }], ["refund"], ["no_such_tool"]];
  provider.answer = ({ path, toolResults }) => {
    if (path === "/orders") return `{"parcel":${LONG_NUMBER}}`;
    if (provider.requests.length === 1) return refusal(500, "Try again.");
    return toolResults.length > 0 ? MARKUP : { calls, text: "<think>I should look it up.</think>" };
  };
  const { tree, rows, chosen, detail, messages, card } = await openAttempt(
    { page, server, provider },
    "model",
    ({ app, model }) => ({
      ...{ model, system: "Be brief.", prompt: "{{question}}" },
      tools: [
        { name: "find_order", description: "Finds.", readOnly: true, connection: app, path: "/orders" },
        { name: "refund", description: "Pays back.", reply: "Done" },
      ],
    }),
    { question: "Where is order 7?" },
  );

  await expect(rows).toHaveText([
    /^Agent.*\d m?s$/,
    /^smallCalls find_order, refund, no_such_tool.*\d m?s$/,
    /^find_order/,
    /^refundBlocked/,
    /^no_such_toolFailed/,
    /^small/,
  ]);
  await expect(messages()).toContainText([
    "SystemBe brief.",
    "UserWhere is order 7?",
    "Try again.",
    "Reasoning",
    "find_order",
    "refund",
    "no_such_tool",
    `Assistant${MARKUP}`,
  ]);
  await expect(messages()).toHaveCount(8);
  await expect(card("find_order").getByRole("definition")).toHaveText([
    '{ "number": 7 }',
    `{ "parcel": ${LONG_NUMBER} }`,
  ]);
  await expect(card("refund")).toContainText(/Blocked.*This call was not run/);
  await expect(detail).toContainText("200 in, 40 out");

  await expect(detail.getByText("I should look it up.")).toBeHidden();
  await detail.getByText("Reasoning").click();
  await expect(detail.getByText("I should look it up.")).toBeVisible();
  await expectAccessibleBothWays(page);

  await tree.press("End");
  await expect(messages("Output")).toHaveText([`Assistant${MARKUP}`]);
  await detail.getByRole("radio", { name: "Raw" }).click();
  await expect(card("Request")).toContainText(`POST ${provider.url}/chat/completions`);
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  const copied = async (label) => {
    await press(detail, `Copy: ${label}`);
    return page.evaluate(() => navigator.clipboard.readText());
  };
  expect(await copied("Request")).toBe(provider.requests.at(-1).raw);

  await tree.press("ArrowLeft");
  await expect(chosen).toContainText("Agent");
  expect(JSON.parse(await copied("Trace as JSON")).spans).toHaveLength(6);

  await press(detail, "Widen the trace");
  await page.getByRole("dialog", { name: "Trace" }).getByText("find_order", { exact: true }).click();
  await expect(card("Request")).toContainText(`POST ${provider.url}/orders`);
  await expectAccessibleBothWays(page);
  await page.keyboard.press("Escape");
  await expect(page.getByRole("dialog", { name: "only" })).toBeVisible();
  await expect(chosen).toContainText("find_order");
});

test("a conversation reads once from top to bottom, and its tree is walked by keyboard", async ({
  admin: page,
  server,
  provider,
}) => {
  provider.answer = () => "Yes.";
  const turns = range(20).map((n) => `Question ${n + 1}`);
  const { tree, chosen, detail, messages } = await openAttempt(
    { page, server, provider },
    "model",
    ({ model }) => ({ model, prompt: "{{turn}}" }),
    { turns },
  );
  const all = turns.flatMap((turn) => [`User${turn}`, "AssistantYes."]);

  await expect(messages()).toHaveText(all.slice(0, 30));
  await press(detail, "Show 10 more messages");
  await expect(messages()).toHaveText(all);

  await tree.evaluate((element) => element.scrollIntoView());
  await page.locator("[role=dialog] > div").evaluate((body) => body.scrollBy(0, -100));
  const place = await tree.boundingBox();
  await tree.press("ArrowDown");
  await expect(messages()).toHaveText(all.slice(0, 2));
  expect(await tree.boundingBox()).toEqual(place);
  await tree.press("ArrowLeft");
  await expect(chosen).toHaveAttribute("aria-expanded", "false");
  await tree.press("ArrowDown");
  await expect(chosen).toContainText("Turn 2Question 2");
  await tree.press("ArrowRight");
  await expect(chosen).toHaveAttribute("aria-level", "3");

  await tree.press("End");
  await expect(chosen).toBeInViewport();
  await expect(messages("Input")).toHaveText(all.slice(-4, -1));
  await press(detail, "Show 36 earlier messages");
  await expect(messages("Input")).toHaveText(all.slice(0, -1));
});

test("an app's passages are listed, and a large trace with no times and broken parents is drawn", async ({
  admin: page,
  server,
  provider,
}) => {
  const sources = [{ id: "kb-4", title: "Returns", text: "Within 30 days.", score: 0.91 }, MARKUP];
  provider.answer = () => ({ body: { reply: "You have 30 days.", sources } });
  const { tree, rows, chosen, detail, messages, card } = await openAttempt(
    { page, server, provider },
    "http",
    ({ app }) => ({ connection: app, output: "reply", context: "sources" }),
    { question: "Can I send it back?" },
  );

  await expect(messages()).toHaveText([
    /^UserCan I send it back\?$/,
    /^2 passages/,
    "AssistantYou have 30 days.",
  ]);
  await expect(card("2 passages").getByRole("listitem")).toHaveText([
    "1ReturnsWithin 30 days.idkb-4score0.91",
    `2${MARKUP}`,
  ]);
  await expectAccessibleBothWays(page);

  const diff = "--- a/a.txt\n+++ b/a.txt\n@@ -1 +1 @@\n-old\n+new\n";
  const files = [
    { type: "file", name: "a.txt", text: "new" },
    { type: "removed_file", name: "b.txt", text: "" },
  ];
  const trace = packTrace([
    newSpan("other", "2 files changed", {
      id: "w",
      parentId: "gone",
      code: "workspace",
      output: said("tool", diff, ...files),
    }),
    // Each is the child of the one before, and the first of the last.
    ...range(2000).map((n) =>
      newSpan("tool", `step_${n}`, { id: `s${n}`, parentId: `s${(n + 1999) % 2000}` }),
    ),
  ]);
  await page.route("**/getAttempt", async (route) => {
    const reply = await (await route.fetch()).json();
    await route.fulfill({ json: { ...reply, data: { ...reply.data, trace } } });
  });
  await page.reload();

  await expect(page.getByText("2,001 spans")).toBeVisible();
  await expect(rows.first()).toHaveText("2 files changed");
  await expect(card("2 files changed")).toContainText("-old+new");
  await expect(card("Files").getByRole("listitem")).toContainText(["Wrote a.txt", "Removed b.txt"]);
  await expectAccessibleBothWays(page);
  await tree.press("ArrowDown");
  await expect(messages()).toHaveCount(30);
  await tree.press("End");
  await expect(chosen).toHaveText("step_1999");
  await expect(detail.getByRole("heading")).toHaveText("step_1999");
  expect(await rows.count()).toBeLessThan(50);
});
