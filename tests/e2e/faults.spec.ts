import { echoCases, jsonLines } from "../support/files";
import { latch } from "../support/provider";
import { expect, test } from "./fixtures";
import {
  addAgent,
  addConnection,
  addEvaluator,
  field,
  heading,
  importCases,
  launch,
  openForm,
  openSection,
  press,
  upload,
  verdict,
} from "./steps";

const MARKUP = '<img src="/nothing" onerror="throw new Error(1)">';

test("a wrong key, a cancel and failed attempts can each be put right from the page", async ({
  admin: page,
  provider,
}) => {
  await importCases(page, "Echo", upload("cases.jsonl", jsonLines(echoCases(20))));
  await addConnection(page, "App", { url: provider.url, kind: "HTTP app", apiKey: "the-wrong-key" });
  await addAgent(page, "Bot", { kind: "HTTP app", fields: { Path: "/ask", "Output field": "text" } });
  await addEvaluator(page, "Same");

  provider.answer = () => ({ status: 401, body: "" });
  await launch(page, { baseline: "Bot", fields: { "Calls at once": "2" } });
  await expect(page.getByText("Paused. App refused the key")).toBeVisible();

  const replies = latch();
  provider.answer = ({ body }) =>
    replies.opened.then(() => ({
      body: body.question === "q7" ? {} : { text: body.question === "q0" ? MARKUP : body.question },
    }));
  await press(page, "Resume");
  await expect.poll(() => provider.inFlight).toBe(2);
  await press(page, "Cancel");
  await expect(page.getByText("The calls in flight are finishing.")).toBeVisible();
  replies.open();
  await expect(page.getByText("Generation2 of 20")).toBeVisible();
  await expect(page.getByRole("cell", { name: "Not run" })).toHaveCount(18);
  await expect(page.getByRole("cell", { name: MARKUP })).toBeVisible();

  await press(page, "Resume");
  await expect(page.getByText("Finished with errors")).toBeVisible();
  await expect(page.getByRole("row", { name: "c7" })).toContainText("The reply has nothing at “text”.");
  await expect(page.getByText("19 graded · 0 errored · 1 missing")).toBeVisible();

  provider.answer = ({ body }) => ({ body: { text: body.question } });
  await press(page, "Retry failed (1)");
  await expect(page.getByText("19 passed · 20 graded · 0 errored · 0 missing")).toBeVisible();
  await expect(page.getByRole("row", { name: "c7" })).toContainText("Pass");
});

test("bad input is named where it was typed, and nothing typed is lost", async ({
  admin: page,
  provider,
}) => {
  await openForm(page, "Datasets", "Import cases");
  await field(page, "File of cases").setInputFiles(upload("bad.csv", "id,question\n1,tea, or coffee"));
  await expect(page.getByText("Line 2 has 3 cells")).toBeVisible();
  await field(page, "File of cases").setInputFiles(upload("huge.csv", "x".repeat(17 * 2 ** 20)));
  await expect(page.getByText("larger than 16 MiB")).toBeVisible();
  await openSection(page, "Datasets");
  await expect(page.getByText("No datasets yet")).toBeVisible();

  await importCases(page, "Echo", upload("cases.jsonl", jsonLines(echoCases(3))));
  await addConnection(page, "Local", { url: provider.url });
  await addEvaluator(page, "Same");

  await openForm(page, "Agents", "New agent");
  await field(page, "Prompt").fill("{{ qestion");
  await page.getByText("Parameters").click();
  await field(page, "Temperature").fill("2,7");
  await press(page, "Save agent");
  await expect(field(page, "Name")).toHaveAccessibleDescription("Enter a name.");
  await expect(field(page, "Temperature")).toHaveAccessibleDescription("Enter a number from 0 to 2.");

  await field(page, "Name").fill("Typo");
  await field(page, "Temperature").fill("0");
  await press(page, "Save agent");
  await expect(field(page, "Prompt")).toHaveAccessibleDescription(/The template cannot be read/);

  await field(page, "Prompt").fill("{{ qestion }}");
  await expect(page.getByText("The case has no “qestion”. It has “question”.")).toBeVisible();
  await press(page, "Save agent");
  await expect(heading(page, "Typo")).toBeVisible();
  await expect(field(page, "Temperature")).toHaveValue("0");

  await openForm(page, "Experiments", "New experiment");
  await expect(page.getByText("Typo cannot run: it needs “qestion”")).toBeVisible();
  await expect(page.getByRole("button", { name: "Launch" })).toBeDisabled();
  expect(provider.requests).toEqual([]);
});

test("an edited agent is tested against its earlier snapshot, by a judge and by scores from its file", async ({
  admin: page,
  provider,
}) => {
  provider.answer = ({ prompt }) =>
    JSON.stringify({ reason: "As it reads.", score: prompt.includes("a good one") ? 95 : 20 });
  const outputs = (output, seconds) =>
    upload(
      "outputs.jsonl",
      jsonLines(echoCases(12).map(({ id }, n) => ({ id, output, seconds: seconds + (n % 3) / 10 }))),
    );

  await importCases(page, "Echo", upload("cases.jsonl", jsonLines(echoCases(12))));
  await addConnection(page, "Claude", { url: provider.url, kind: "Anthropic" });
  await addEvaluator(page, "Quality", { kind: "Judge", fields: { Rubric: "Is helpful" } });
  await addAgent(page, "Bot", {
    kind: "Recorded",
    file: outputs("a poor one", 1),
    scores: { seconds: "Number, lower is better" },
  });

  await Promise.all([
    page.waitForResponse(/uploadOutputs/),
    field(page, "File of outputs").setInputFiles(outputs("a good one", 3)),
  ]);
  await press(page, "Save agent");
  await page.getByRole("link", { name: "Test against #1" }).click();
  await expect(page.getByText("This will make 24 calls")).toBeVisible();
  await press(page, "Launch");

  await expect(verdict(page)).toContainText("Bot #2 is worse on seconds: +2.00");
  await expect(verdict(page)).toContainText("It is better on Quality: +100.0 points");

  await openSection(page, "Agents");
  await page.getByRole("link", { name: "Bot" }).click();
  await press(page, "Archive");
  await expect(page.getByRole("button", { name: "Restore" })).toBeVisible();
  await press(page, "Undo");
  await expect(page.getByRole("button", { name: "Archive" })).toBeVisible();
});
