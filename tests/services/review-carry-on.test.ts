import { expect, test } from "vitest";
import { runtime } from "@/lib/platform/runtime";
import { saveAgent } from "@/lib/services/agents/save-agent";
import { getConnection } from "@/lib/services/connections/get-connection";
import { saveConnection } from "@/lib/services/connections/save-connection";
import { getScenario } from "@/lib/services/reviews/get-scenario";
import { carryOnReview } from "@/lib/services/reviews/run/carry-on-review";
import { runScenario } from "@/lib/services/reviews/run/run-scenario";
import { givenProvider } from "../support/given";
import { givenOnDemand } from "../support/given-review";

/** A review whose app answers only its first case, and a second app to move its connection to. */
async function givenMove() {
  const review = await givenOnDemand(({ body }) => ({ body: body.question === "q0" ? { text: "old" } : {} }));
  const { admin, app, reviewers } = review;
  const newApp = await givenProvider(admin, () => ({ body: { text: "new" } }), { kind: "http" });

  async function run(scenarioId) {
    const read = () => getScenario(reviewers[0], { scenarioId });
    await runScenario(reviewers[0], { scenarioId, runs: (await read()).runs });
    await expect.poll(async () => (await read()).state).not.toBe("running");
    return (await read()).outputs[0]?.output.raw;
  }
  const move = () =>
    saveConnection(admin, {
      ...app.connection,
      connectionId: app.connectionId,
      baseUrl: newApp.connection.baseUrl,
    });
  return { ...review, newApp, run, move };
}

test("a review is carried on after its connection moves, and each snapshot keeps its own outputs", async () => {
  const { admin, app, newApp, reviewId, reviewers, scenarioIds, label, report, run, move } =
    await givenMove();
  expect([await run(scenarioIds[0]), await run(scenarioIds[1])]).toEqual(["old", undefined]);
  expect((await report()).moved).toBeNull();
  expect((await getConnection(admin, { connectionId: app.connectionId })).reviews).toMatchObject([
    { id: reviewId },
  ]);

  await move();
  await expect(run(scenarioIds[2])).rejects.toThrow("an editor has carried this review on");
  expect((await report(reviewers[0])).moved).toBeNull();
  const { moved } = await report();
  expect(moved).toMatchObject({ scenarios: 2, next: { number: 2, hasSameSettings: true } });

  const carryOn = () => carryOnReview(admin, { reviewId, snapshotId: moved.next.id });
  await Promise.all([carryOn(), carryOn()]);
  await carryOn();
  expect(await runtime().db.experiment.count({ where: { teamId: admin.teamId } })).toBe(2);
  expect(newApp.requests).toEqual([]);

  for (const [n, scenarioId] of scenarioIds.entries()) {
    expect(await run(scenarioId)).toBe(n === 0 ? "old" : "new");
    await label(reviewers[0], scenarioId, [n > 0]);
  }
  expect(newApp.requests.map(({ body }) => body.question)).toEqual(["q1", "q2"]);
  expect(await report()).toMatchObject({
    moved: null,
    progress: { done: 3, scenarios: 3 },
    results: {
      names: { baseline: expect.stringMatching(/#2$/) },
      series: [{ figure: 1, coverage: { graded: 2, missing: 0 } }],
      earlier: [
        { name: expect.stringMatching(/#1$/), series: [{ figure: 0, coverage: { graded: 1, missing: 0 } }] },
      ],
    },
  });
});

test("it says so where only a snapshot with other settings is left, and takes no other", async () => {
  const { admin, app, reviewId, source, report, move } = await givenMove();
  const { agent } = await runtime().db.snapshot.findUnique({
    where: { id: source.snapshotId },
    include: { agent: true },
  });
  const config = { kind: "http", connection: app.connectionId, output: "answer" };
  await saveAgent(admin, { agentId: agent.id, name: agent.name, config });
  await move();

  expect((await report()).moved.next).toMatchObject({ number: 3, hasSameSettings: false });
  await expect(carryOnReview(admin, { reviewId, snapshotId: source.snapshotId })).rejects.toThrow(
    "has changed",
  );
});
