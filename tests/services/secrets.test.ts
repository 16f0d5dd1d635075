import { expect, test, vi } from "vitest";
import { log } from "@/lib/platform/log";
import { runtime } from "@/lib/platform/runtime";
import { previewRequest } from "@/lib/services/agents/preview-request";
import { getConnection } from "@/lib/services/connections/get-connection";
import { testConnection } from "@/lib/services/connections/test-connection";
import { runScenario } from "@/lib/services/reviews/run/run-scenario";
import { echoCases } from "../support/files";
import {
  API_KEY,
  givenAdmin,
  givenAgent,
  givenDataset,
  givenEvaluator,
  givenProvider,
  launch,
} from "../support/given";
import { givenReview } from "../support/given-review";
import { refusal } from "../support/provider";
const SECRETS = {
  key: API_KEY,
  header: "header-secret-value",
  client: "client/secret+value",
  token: "issued-access-token",
};

async function everyRow() {
  const { pool } = runtime();
  const { rows: tables } = await pool.query(
    "SELECT schemaname, tablename FROM pg_tables WHERE schemaname IN ('public', 'assay_queue')",
  );
  const texts = [];
  for (const { schemaname, tablename } of tables)
    texts.push(
      (await pool.query(`SELECT json_agg(t)::text AS rows FROM ${schemaname}."${tablename}" t`)).rows[0].rows,
    );
  return texts.join("\n");
}

test("servers that quote their secrets back, in answers and in errors, get none into a row, a reply or the log", async () => {
  const logged = ["warn", "error", "info"].map((level) => vi.spyOn(log, level));
  const admin = await givenAdmin();
  const quote = ({ path, headers, raw }) => {
    const text = `${JSON.stringify(headers)} ${encodeURIComponent(SECRETS.client)}`;
    if (path === "/token") return { body: { access_token: SECRETS.token } };
    return raw.includes("q0") ? text : { status: raw.includes("q1") ? 400 : 401, body: text };
  };
  const headers = [{ name: "X-Auth", value: `Token ${SECRETS.header}` }];
  const tokens = await givenProvider(admin, quote);
  const oauth = { tokenUrl: `${tokens.url}/token`, clientId: "id", clientSecret: SECRETS.client };
  const app = await givenProvider(admin, quote, { kind: "http", apiKey: undefined, oauth, headers });
  const provider = await givenProvider(admin, undefined, { headers });
  provider.answer = ({ headers, prompt }) =>
    prompt === "q0" ? JSON.stringify(headers) : refusal(prompt === "q1" ? 400 : 401, JSON.stringify(headers));

  const datasetId = await givenDataset(admin, echoCases(3));
  const configs = [
    { kind: "http", connection: app.connectionId },
    { kind: "model", model: provider.model, prompt: "{{question}}" },
  ];
  const snapshotIds = [await givenAgent(admin, configs[0]), await givenAgent(admin, configs[1])];
  const evaluatorIds = [await givenEvaluator(admin, { kind: "tool", connection: app.connectionId })];

  const replies = [];
  for (const experiment of await launch(admin, { datasetId, snapshotIds, evaluatorIds, concurrency: 1 }))
    replies.push(await experiment.settled(), await experiment.attempts());
  for (const config of configs)
    replies.push(await previewRequest(admin, { config, datasetId, caseIndex: 0 }));
  for (const { connection, connectionId } of [app, provider])
    replies.push(await getConnection(admin, { connectionId }), await testConnection(admin, connection));

  const { reviewers, scenarioIds } = await givenReview(admin, {
    kind: "agent",
    datasetId,
    snapshotId: snapshotIds[0],
  });
  await runScenario(reviewers[0], { scenarioId: scenarioIds.at(-1) });
  await runScenario(reviewers[0], { scenarioId: scenarioIds.at(-2) });
  await expect.poll(() => logged[0].mock.calls.length).toBeGreaterThan(0);

  const places = {
    rows: await everyRow(),
    replies: JSON.stringify(replies),
    log: JSON.stringify(logged.map(({ mock }) => mock.calls)),
  };
  for (const [place, text] of Object.entries(places)) {
    expect(text, place).toContain("[key]");
    for (const secret of [...Object.values(SECRETS), encodeURIComponent(SECRETS.client)])
      expect(text.includes(secret), `${secret} in ${place}`).toBe(false);
  }
});
