import { randomUUID } from "node:crypto";
import { expect, test } from "vitest";
import { runtime } from "@/lib/platform/runtime";
import { getRunner, startRunnerJob, stopRunnerJob } from "@/lib/services/runners/runner-page";
import { givenProject } from "../support/api";

async function givenRunner() {
  const { admin, api } = await givenProject();
  const offer = {
    name: "Laptop",
    processKey: randomUUID(),
    suite: "Questions",
    agents: [{ agent: "coder", settings: {} }],
    caseCount: 4,
    caseIds: ["c0"],
    refs: ["main"],
  };
  const { id: runnerId } = await api.post("/runners", offer);
  return {
    ...{ admin, api, offer, runnerId },
    start: (request) => startRunnerJob(admin, { runnerId, agent: "coder", runs: 1, ...request }),
    poll: (body) => api.post(`/runners/${runnerId}/poll`, { processKey: offer.processKey, ...body }),
    state: () => getRunner(admin, { runnerId }),
  };
}

test("only what a runner offered can be asked of it, and a reply or a report that is lost changes nothing", async () => {
  const { start, poll, state } = await givenRunner();
  for (const request of [{ agent: "other" }, { caseId: "c9" }, { base: "--help" }, { command: ["rm"] }])
    await expect(start(request)).rejects.toMatchObject({ code: "invalid_request" });

  const { id: jobId } = await start({ base: "main" });
  expect([await poll(), await poll()]).toMatchObject([
    { job: { id: jobId, request: { base: "main" } } },
    { job: { id: jobId } },
  ]);
  const report = (offset, text) =>
    poll({
      jobId,
      attempts: [{ caseId: "c0", repetition: 1, side: "before", status: "running", offset, text }],
    });
  for (const [offset, text] of [
    [0, "a"],
    [1, "b"],
    [1, "bc"],
  ])
    await report(offset, text);
  expect((await state()).job.cards.rows).toMatchObject([{ attempts: [{ log: "abc" }] }]);
});

test("a runner that falls silent is offline, its attempts are indeterminate, and its job is not handed out again", async () => {
  const { api, offer, runnerId, start, poll, state } = await givenRunner();
  const { id: jobId } = await start();
  await poll();
  await poll({
    jobId,
    attempts: [{ caseId: "c0", repetition: 1, side: "after", status: "running", offset: 0, text: "" }],
  });
  const another = { ...offer, processKey: randomUUID() };
  expect(await api.refusal("POST", "/runners", another)).toBe("409 resource_conflict name");

  await runtime().db.runner.update({ where: { id: runnerId }, data: { lastSeenAt: new Date(0) } });
  expect(await state()).toMatchObject({
    isOnline: false,
    job: { status: "lost", cards: { rows: [{ attempts: [{ status: "indeterminate" }] }] } },
  });
  await expect(start()).rejects.toThrow("offline");

  await api.post("/runners", another);
  expect(await poll({ processKey: another.processKey })).toEqual({ job: null, stop: false });
});

test("a runner that comes back hears of a Stop that was pressed before it fell silent", async () => {
  const { admin, runnerId, start, poll, state } = await givenRunner();
  const { id: jobId } = await start();
  await poll();
  await stopRunnerJob(admin, { jobId });
  await runtime().db.runner.update({ where: { id: runnerId }, data: { lastSeenAt: new Date(0) } });
  expect((await state()).job.status).toBe("lost");
  expect(await poll({ jobId })).toEqual({ job: null, stop: true });
});
