import { range } from "../support/files";
import { otlpSpan, sender, spansRequest } from "../support/otlp";
import { says } from "../support/provider";
import { expect, test } from "./fixtures";
import { addConnection, addEvaluator, field, heading, openSection, press } from "./steps";

const traceOf = (answer, startMs = Date.now()) =>
  otlpSpan({
    startMs,
    attributes: {
      "openinference.span.kind": "AGENT",
      "input.value": "Where is my parcel?",
      "output.value": answer,
    },
  });

test("a team monitors a filter, looks back, is told of a fall, and reads the failing traces", async ({
  admin: page,
  server,
  provider,
}) => {
  provider.answer = ({ prompt }) => says({ score: prompt.includes("No idea") ? 10 : 90 });
  await addConnection(page, "Provider", {
    url: provider.url,
    fields: { "Input price": "1", "Output price": "10" },
  });
  await addEvaluator(page, "Helpful", { kind: "Judge", fields: { Rubric: "It answers {{question}}." } });
  await openSection(page, "Traces");
  await press(page, "Make a key");
  const lines = page.getByRole("group", { name: "Run your app" });
  await expect(lines).not.toContainText("YOUR_KEY");
  const post = sender(server.url, /Bearer%20(.+?)'/.exec(await lines.innerText())[1]);
  await post(
    "traces",
    spansRequest(range(20).map((n) => traceOf("On its way.", Date.now() - (n + 1) * 3_600_000))),
  );

  await page.goto(`${page.url()}?last=7d&service=parcel-bot`);
  await page.getByRole("link", { name: "Monitor these" }).click();
  await expect(page.getByRole("group", { name: "Filter" })).toContainText("Service is “parcel-bot”");
  await field(page, "Name").fill("Parcels");
  await page.getByRole("checkbox", { name: /Helpful/ }).check();
  await field(page, "Floor, in %").fill("80%");
  await expect(page.getByRole("region", { name: "What to expect" })).toContainText(
    /Matching a day20.*About \$/,
  );
  await press(page, "Start monitor");
  await expect(heading(page, "Parcels")).toBeVisible();

  await post(
    "traces",
    spansRequest(
      range(15).map(() => traceOf("No idea.")),
      "1.5.0",
    ),
  );
  await press(page, "Look back");
  await expect(page.getByRole("dialog")).toContainText(/Traces35.*About \$/);
  await press(page.getByRole("dialog"), "Grade");

  const patiently = { timeout: 60_000 };
  const summary = page.getByRole("region", { name: "Summary" });
  await expect(summary).toContainText("Helpful has been clearly below its floor of 80%", patiently);
  await expect(summary).toContainText("Helpful passed 57.1%", patiently);
  await expect(summary).toContainText("By version, Helpful passed 0.0% in 1.5.0 and 100.0% in 1.4.0.");
  expect(provider.requests).toHaveLength(35);

  await page.getByRole("link", { name: "Read the failing traces" }).click();
  await expect(page.getByRole("region", { name: "Traces" }).getByRole("link")).toHaveCount(15);

  await openSection(page, "Home");
  await page.getByRole("link", { name: "Open Parcels" }).click();
  await press(page, "Send a sample to review");
  await expect(heading(page, "Check of Helpful, version 1")).toBeVisible();
});
