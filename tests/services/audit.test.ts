import { expect, test } from "vitest";
import { saveAgent } from "@/lib/services/agents/save-agent";
import { listAuditEvents } from "@/lib/services/audit/list-audit-events";
import { saveConnection } from "@/lib/services/connections/save-connection";
import { saveEvaluator } from "@/lib/services/evaluators/save-evaluator";
import { publishSnapshot } from "@/lib/services/releases/deployments";
import { removeGate, setGate } from "@/lib/services/releases/gates";
import { setCaps } from "@/lib/services/spend/set-caps";
import { echoCases } from "../support/files";
import { EQUALS, givenAdmin, givenDataset, givenEvaluator, givenProvider, launch } from "../support/given";

const logOf = async (admin) => (await listAuditEvents(admin, {})).rows.map(({ summary }) => summary);

const lastEntry = async (admin) => (await logOf(admin))[0];

test("a change of caps gives the old values, and a save that changes nothing gives no entry", async () => {
  const admin = await givenAdmin();
  await setCaps(admin, { budgetUsd: 50, groupCallLimit: 1000 });
  for (const _ of [1, 2]) await setCaps(admin, { judgeCapUsd: 10.005, groupCallLimit: 1000 });

  expect(await logOf(admin)).toEqual([
    "Changed the monthly budget from $50.00 to none and the judge cap from none to $10.005",
    "Changed the monthly budget from none to $50.00",
  ]);
});

test("a change of a connection gives the old values, and no key or header's value", async () => {
  const admin = await givenAdmin();
  const { connection, connectionId, url } = await givenProvider(admin, undefined, { name: "Gateway" });
  await saveConnection(admin, {
    ...connection,
    connectionId,
    baseUrl: `${url}/v2`,
    apiKey: "sk-another-key",
    maxConcurrency: 4,
    plainHeaders: [{ name: "x-env", value: "production" }],
    models: [{ name: "small", inputPrice: 2, outputPrice: 10 }],
  });

  expect(await lastEntry(admin)).toBe(
    `Changed the connection “Gateway”: the address from ${url} to ${url}/v2, the calls at once from none to 4, ` +
      "the headers from none to x-env, the model “small” from $1 in, $10 out to $2 in, $10 out, the credentials and a plain header",
  );
});

test("an evaluator's entry gives its old name and version", async () => {
  const admin = await givenAdmin();
  const evaluatorId = await givenEvaluator(admin, EQUALS, "Exact");
  await saveEvaluator(admin, { evaluatorId, name: "Close", config: { ...EQUALS, check: "contains" } });
  expect(await lastEntry(admin)).toBe(
    "Saved the evaluator “Close” (was “Exact”), at version 2 (was version 1)",
  );
});

test("an agent's entries give its snapshots' numbers, and its gate's old settings", async () => {
  const admin = await givenAdmin();
  const { model } = await givenProvider(admin);
  const config = { kind: "model", model, prompt: "{{question}}" };
  const { id: agentId, snapshotId: first } = await saveAgent(admin, { name: "Desk", config });
  const { snapshotId: second } = await saveAgent(admin, {
    agentId,
    config: { ...config, prompt: "Q: {{question}}" },
  });
  expect(await lastEntry(admin)).toBe("Saved the agent “Desk”, at snapshot #2 (was snapshot #1)");

  const datasetId = await givenDataset(admin, echoCases(1));
  const evaluatorId = await givenEvaluator(admin, EQUALS, "Exact");
  const runs = await launch(admin, { datasetId, snapshotIds: [first, second], evaluatorIds: [evaluatorId] });
  expect(await lastEntry(admin)).toMatch(/^Launched “Desk” #1 and “Desk” #2 on version 1 of /);
  await Promise.all(runs.map((run) => run.settled()));

  const gate = { agentId, datasetId, series: { sourceKind: "judge", evaluatorId } };
  for (const floor of [0.9, 0.5]) await setGate(admin, { ...gate, floor });
  expect(await lastEntry(admin)).toBe("Changed the gate of “Desk”: the floor from 90.0% to 50.0%");
  await removeGate(admin, { agentId });
  expect(await lastEntry(admin)).toMatch(
    /^Removed the gate of “Desk”, which had the score “Exact” \(version 1\), .*the floor 50.0%/,
  );

  for (const snapshotId of [first, second])
    await publishSnapshot(admin, { agentId, snapshotId, overrideReason: "Urgent" });
  expect(await lastEntry(admin)).toContain("snapshot #2 of “Desk” in place of #1");
});
