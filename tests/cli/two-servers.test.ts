import { expect, onTestFinished, test } from "vitest";
import { hashPassword } from "@/lib/platform/passwords";
import { runtime } from "@/lib/platform/runtime";
import { startRuntime } from "@/lib/platform/start";
import { range } from "../support/files";
import { givenOnDemand } from "../support/given-review";
import { ADMIN, serve } from "../support/process";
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
