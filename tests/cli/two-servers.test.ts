import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { makeCall } from "@/lib/engine/calls/call";
import { createModel } from "@/lib/engine/calls/model-call";
import { hashPassword } from "@/lib/platform/passwords";
import { runtime } from "@/lib/platform/runtime";
import { startRuntime } from "@/lib/platform/start";
import { endpointFinder } from "@/lib/services/endpoints/endpoints";
import { echoCases, range } from "../support/files";
import { givenExperiment } from "../support/given";
import { givenOnDemand } from "../support/given-review";
import { ADMIN, assay, serve } from "../support/process";
import { signedIn } from "../support/session";
import { freshStorage, onPostgres } from "../support/storage";

test.runIf(onPostgres)("ten presses of Run at once, through two servers, make one request", async () => {
  const { config, env, remove } = await freshStorage();
  onTestFinished(remove);
  onTestFinished(await startRuntime(config));

  const { admin, app, scenarioIds } = await givenOnDemand();
  await runtime().db.user.update({
    where: { id: admin.userId },
    data: { email: ADMIN.email, passwordHash: await hashPassword(ADMIN.password) },
  });
  const servers = await Promise.all([1, 2].map(() => serve(config.dataDir, { env })));
  for (const server of servers) onTestFinished(() => server.stop("SIGKILL"));
  const requests = await Promise.all(servers.map(({ url }) => signedIn(url, admin.teamId)));

  for (const scenarioId of scenarioIds) {
    const presses = await Promise.all(range(10).map((n) => requests[n % 2]("runScenario", { scenarioId })));
    expect(presses).toEqual(Array(10).fill({ ok: true, data: { ok: true } }));
    await expect
      .poll(async () => (await requests[0]("getScenario", { scenarioId })).data.state)
      .toBe("ready");
  }
  await Promise.all(servers.map((server) => server.stop()));
  expect(app.requests.map(({ body }) => body.question)).toEqual(["q0", "q1", "q2"]);
});

test.runIf(onPostgres)(
  "the limit on calls at once holds over a worker and another process together",
  async () => {
    const { config, env, remove } = await freshStorage();
    onTestFinished(remove);
    onTestFinished(await startRuntime(config));

    const limits = { maxConcurrency: 3 };
    const { admin, provider, settled } = await givenExperiment({
      cases: echoCases(30),
      connection: limits,
      answer: () => sleep(300, "x"),
    });
    const worker = assay(["worker", "--data", config.dataDir], { env });
    onTestFinished(() => worker.stop("SIGKILL"));
    await expect.poll(() => provider.requests.length).toBeGreaterThan(0);

    const model = createModel(
      {},
      "small",
      await endpointFinder(runtime().db, admin.teamId)(provider.connectionId),
    );
    await Promise.all(
      range(9).map(() => makeCall(model({ prompt: "here" }), { stop: new AbortController().signal })),
    );
    expect(provider.requests.length, "neither process waits for the other to finish").toBeLessThan(39);

    expect((await settled()).status).toBe("finished");
    expect([provider.requests.length, provider.mostInFlight]).toEqual([39, 3]);
    await worker.stop();
  },
);
