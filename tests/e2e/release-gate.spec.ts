import { range } from "../support/files";
import { expect, test } from "./fixtures";
import { apiOf, expectAccessible, press } from "./steps";

test("the Release page asks an app for a version, shows each score's evidence, and can ignore a score", async ({
  admin: page,
  server,
  provider,
}) => {
  const base = page.url().split("/evaluate")[0];
  const api = await apiOf(page, server);
  const { id: connection } = await api("POST", "/connections", {
    name: "App",
    kind: "http",
    baseUrl: provider.url,
  });
  const { id: datasetId } = await api("POST", "/evaluation/datasets", { name: "Questions" });
  const items = range(20).map((n) => ({ input: { question: `q${n}` }, expected: "Oslo" }));
  await api("POST", `/evaluation/datasets/${datasetId}/items`, { items });
  const evaluatorOf = async (name, settings) => {
    const body = {
      definition: { name, type: "boolean" },
      config: { kind: "assertion", check: "contains", ...settings },
    };
    return (await api("POST", "/evaluation/evaluators/setup", body)).evaluatorId;
  };
  const [correct, polite] = [await evaluatorOf("Correct"), await evaluatorOf("Polite", { value: "Thanks" })];

  const config = { kind: "http", connection, path: "/answer", output: "reply" };
  const { id: agentId } = await api("POST", "/agents", { name: "Help desk", config });
  const series = { sourceKind: "judge", evaluatorId: correct };
  await api("PUT", `/agents/${agentId}/gate`, { datasetId, series, floor: 0.9 });
  const open = () => page.goto(`${base}/evaluate/agents/${agentId}/release`);
  await open();
  await expect(page.getByRole("heading", { name: "Snapshot #1 needs a version" })).toBeVisible();

  async function run(version, reply, evaluatorIds) {
    provider.answer = () => ({ body: { reply } });
    const snapshot = await api("POST", `/agents/${agentId}/snapshots`, {
      config: { ...config, version },
      reuse: true,
    });
    const subject = { kind: "agent_snapshot", agentId, snapshotId: snapshot.id };
    const { id } = await api("POST", "/evaluation/experiments", { datasetId, subject, evaluatorIds });
    await expect
      .poll(async () => (await api("GET", `/evaluation/experiments/${id}`)).overallStatus)
      .toBe("finished");
    return snapshot.id;
  }
  await api("POST", `/agents/${agentId}/deployments`, {
    snapshotId: await run("1", "Oslo. Thanks", [correct, polite]),
  });
  await run("2", "Oslo", [correct, polite]);
  await run("2", "Oslo", [correct]);

  await open();
  await expect(page.getByRole("heading", { name: "Snapshot #3 fails the gate" })).toBeVisible();
  await expect(page.getByRole("region", { name: "Evidence" })).toContainText("Counts for Polite");
  await expectAccessible(page);

  await page.getByRole("checkbox", { name: "Ignore “Polite”" }).check();
  await press(page, "Save the gate");
  await expect(page.getByRole("heading", { name: "Snapshot #3 is ready to publish" })).toBeVisible();
  await expect(page.getByRole("checkbox", { name: "Ignore “Polite”" })).toBeChecked();
});
