import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { runtime } from "@/lib/platform/runtime";
import { saveConnection } from "@/lib/services/connections/save-connection";
import { endpointFinder } from "@/lib/services/endpoints/endpoints";
import { cancelExperiment } from "@/lib/services/running/cancel-experiment";
import { echoCases } from "../support/files";
import { givenAdmin, givenAgent, givenDataset, givenProvider, launch } from "../support/given";
import { refusal } from "../support/provider";

/** Launches two experiments on one connection. */
async function givenTwo(connection, count, answer) {
  const admin = await givenAdmin();
  const provider = await givenProvider(admin, answer, connection);
  const snapshotId = await givenAgent(admin, {
    kind: "model",
    model: provider.model,
    prompt: "{{question}}",
  });
  const datasetId = await givenDataset(admin, echoCases(count));
  const experiments = await launch(admin, {
    datasetId,
    snapshotIds: [snapshotId, snapshotId],
    evaluatorIds: [],
    concurrency: 16,
  });
  const statuses = async () =>
    (await Promise.all(experiments.map(({ settled }) => settled()))).map(({ status }) => status);
  return { admin, provider, experiments, statuses };
}

test("calls at once are limited over all experiments, and no slot is left behind", async () => {
  const { admin, provider, statuses } = await givenTwo({ maxConcurrency: 3 }, 15, () => sleep(80, "x"));

  expect(await statuses()).toEqual(["finished", "finished"]);
  expect([provider.requests.length, provider.mostInFlight]).toEqual([30, 3]);
  await expect.poll(() => runtime().db.connectionSlot.count({ where: { teamId: admin.teamId } })).toBe(0);
});

test("requests per minute are spread evenly, retries included, and the wait is no latency", async () => {
  let count = 0;
  const started = Date.now();
  const { provider, experiments, statuses } = await givenTwo({ requestsPerMinute: 300 }, 5, () =>
    ++count === 3 ? refusal(500, "Oops") : "x",
  );

  expect(await statuses()).toEqual(["finished", "finished"]);
  expect(provider.requests).toHaveLength(11);
  for (const [index, { at }] of provider.requests.entries())
    expect(at - started).toBeGreaterThanOrEqual(index * 200);
  const latencies = (await experiments[1].attempts()).map(({ latencyMs }) => latencyMs);
  expect(Math.min(...latencies)).toBeLessThan(200);
});

test("work that waits for a limit is not claimed ahead, stops when cancelled, and speeds up when the limit is lifted", async () => {
  const { admin, provider, experiments } = await givenTwo({ requestsPerMinute: 1 }, 20, () => "x");
  const generations = () =>
    Promise.all(experiments.map(async ({ run }) => (await run()).progress.generation));
  await expect.poll(async () => (await generations()).map(({ invoking }) => invoking)).toEqual([1, 1]);

  await cancelExperiment(admin, { experimentId: experiments[0].experimentId });
  expect(await experiments[0].settled()).toMatchObject({
    status: "cancelled",
    progress: { generation: { invoking: 0, indeterminate: 0 } },
  });
  expect(provider.requests.length).toBeLessThanOrEqual(1);

  await saveConnection(admin, {
    ...provider.connection,
    connectionId: provider.connectionId,
    requestsPerMinute: undefined,
  });
  expect(await experiments[1].settled()).toMatchObject({ status: "finished", spend: [{ calls: 20 }] });
});

test("the slot of a process that died lapses", async () => {
  const admin = await givenAdmin();
  const { connectionId } = await givenProvider(admin, undefined, { maxConcurrency: 1 });
  const { db } = runtime();
  const expiresAt = new Date(Date.now() + 500);
  await db.connectionSlot.create({
    data: { id: randomUUID(), teamId: admin.teamId, connectionId, expiresAt },
  });

  const { limiter } = await endpointFinder(db, admin.teamId)(connectionId);
  const release = await limiter.acquire({ stop: new AbortController().signal });
  expect(Date.now()).toBeGreaterThanOrEqual(expiresAt.getTime() - 1);
  release();
});

async function givenLimiter(limits) {
  const admin = await givenAdmin();
  const { connectionId } = await givenProvider(admin, undefined, limits);
  const { db } = runtime();
  const { limiter } = await endpointFinder(db, admin.teamId)(connectionId);
  const place = { teamId: admin.teamId, connectionId };
  return {
    acquire: () => limiter.acquire({ stop: new AbortController().signal }),
    slots: () => db.connectionSlot.findMany({ where: place, orderBy: { place: "asc" } }),
    place,
  };
}

test("a slot goes from call to call until another process waits for it", async () => {
  const { acquire, slots, place } = await givenLimiter({ maxConcurrency: 1 });
  const first = await acquire();
  const [{ id }] = await slots();
  first();
  let release = await acquire();
  expect(await slots()).toMatchObject([{ id }]);

  const other = { id: randomUUID(), ...place, expiresAt: new Date(Date.now() + 60_000) };
  await runtime().db.connectionSlot.create({ data: other });
  let isStopped = false;
  const calls = (async () => {
    for (; !isStopped; release = await acquire()) await sleep(5).then(release);
  })();
  await expect.poll(async () => (await slots())[0].id, { timeout: 20_000 }).toBe(other.id);

  isStopped = true;
  await runtime().db.connectionSlot.delete({ where: { id: other.id } });
  await calls;
  release();
});

test("a fast pace holds over two endpoints of one connection", async () => {
  const { acquire, place } = await givenLimiter({ requestsPerMinute: 12_000 });
  const { limiter } = await endpointFinder(runtime().db, place.teamId)(place.connectionId);
  const other = () => limiter.acquire({ stop: new AbortController().signal, isUrgent: true });

  const [started, times] = [performance.now(), []];
  await Promise.all(
    [acquire, other].map(async (take) => {
      for (let n = 0; n < 100; n++) times.push((await take()) && performance.now() - started);
    }),
  );
  for (const [index, time] of times.entries()) expect(time).toBeGreaterThanOrEqual(index * 5 - 2);
});
