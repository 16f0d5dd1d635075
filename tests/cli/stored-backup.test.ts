// Each fixture is a backup, with its secret, of `givenMarkedTeam("kettle")`, an invitation and a rule. Never write one again.
// The one at migration 0025 also has a mention, a mask and an erasure of "teapot". At 0026, contexts are only in their traces.
import { beforeAll, describe, expect, test } from "vitest";
import { runtime } from "@/lib/platform/runtime";
import { restoreBackup } from "@/lib/services/backup/restore-backup";
import { endpointFinder } from "@/lib/services/endpoints/endpoints";
import { getScenario } from "@/lib/services/reviews/get-scenario";
import { startWithSecret } from "@/lib/services/secret/start-with-secret";
import { givenClient } from "../support/api";
import { API_KEY, givenMember } from "../support/given";
import { readBackup } from "../support/read-backup";
import { differencesFromRows } from "../support/released-differences";
import { freshStorage } from "../support/storage";

describe.each(["0025", "0026"])("a backup at migration %s", (migration) => {
  const file = `tests/fixtures/migration-${migration}.backup`;
  const { tables } = readBackup(file);
  const [{ teamId }] = tables.Experiment;

  beforeAll(async () => {
    const storage = await freshStorage();
    await restoreBackup(storage.config, file);
    const stop = await startWithSecret(storage.config);
    return () => stop().then(storage.remove);
  });

  test("every row is as it was, but that secrets have the new key and the monitor is paused", async () => {
    const { db, secrets } = runtime();
    const found = await differencesFromRows(tables);
    const others = found.filter(({ now }) => typeof now !== "string" || !secrets.decrypt(now));
    expect(others.map(({ place }) => place)).toEqual(["Connection.headers", "Monitor.pausedReason"]);
    expect(await endpointFinder(db, teamId)(tables.Connection[0].id)).toMatchObject({ apiKey: API_KEY });
  });

  test("every attempt, trace and scenario opens", async () => {
    const admin = await givenMember(teamId, "admin");
    const api = await givenClient(admin);
    const opened = {
      attempts: await Promise.all(tables.Attempt.map(({ id }) => api.get(`/evaluation/items/${id}`))),
      traces: await Promise.all(tables.ProductionTrace.map(({ otelId }) => api.get(`/traces/${otelId}`))),
      scenarios: await Promise.all(tables.Scenario.map(({ id }) => getScenario(admin, { scenarioId: id }))),
    };
    for (const [kind, items] of Object.entries(opened))
      expect(JSON.stringify(items), kind).toContain("kettle");
    expect(opened.attempts).toContainEqual(expect.objectContaining({ caseId: "c2", context: ["kettle"] }));
  });
});
