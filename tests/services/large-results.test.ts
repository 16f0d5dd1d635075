import { expect, onTestFinished, test, vi } from "vitest";
import { runtime, setRuntime } from "@/lib/platform/runtime";
import { retryStore } from "@/lib/services/retry-store";
import { runScenario } from "@/lib/services/reviews/run/run-scenario";
import { echoCases } from "../support/files";
import { givenExperiment } from "../support/given";
import { caseIn, givenJudge, graded } from "../support/given-judge";
import { givenFinished, givenOnDemand } from "../support/given-review";
import { latch, says } from "../support/provider";

/** Holds every answer back until `count` calls are in flight. */
function together(count, answer) {
  const { open, opened } = latch();
  let arrived = 0;
  return (request) => {
    if (++arrived === count) open();
    return opened.then(() => answer(request));
  };
}

/** Has the database refuse, for good, any row of the table whose column holds the word. */
async function givenRefusal(table, column) {
  const { pool } = runtime();
  await pool.query(
    `ALTER TABLE "${table}" ADD CONSTRAINT picky CHECK (${column} NOT LIKE '%unstorable%') NOT VALID`,
  );
  onTestFinished(() => pool.query(`ALTER TABLE "${table}" DROP CONSTRAINT picky`));
}

const oneUnstorable = ({ prompt }) => (prompt === "q1" ? "unstorable" : prompt);

test("large replies that arrive together are stored whole, a few at a time, and can be judged", async () => {
  const statements = vi.spyOn(runtime().pool, "query");
  onTestFinished(() => statements.mockRestore());
  const reply = "x".repeat(2 ** 20);
  const { admin, ...experiment } = await givenExperiment({
    cases: echoCases(24),
    concurrency: 24,
    answer: together(24, () => reply),
  });

  expect((await experiment.settled()).status).toBe("finished");
  const lengths = statements.mock.calls.flatMap(([{ values = [] }]) =>
    values.map((value) => value?.length ?? 0),
  );
  expect(Math.max(...lengths)).toBeLessThan(5 * 2 ** 20);
  const { rows } = await runtime().pool.query(
    `SELECT FROM "AttemptBody" WHERE "teamId" = $1 AND length(output) = $2`,
    [admin.teamId, reply.length + 2],
  );
  expect(rows).toHaveLength(24);

  await graded(admin, experiment, (await givenJudge(admin, () => says({ score: 90 }))).versionId);
  expect((await experiment.series())[1].coverage.graded).toBe(24);
});

test("an output that cannot be stored costs no other, says why, and is still charged", async () => {
  await givenRefusal("AttemptBody", "output");
  const { admin, provider, settled, attempts } = await givenExperiment({
    answer: together(3, oneUnstorable),
  });

  await settled();
  expect(await attempts()).toMatchObject([
    { status: "succeeded" },
    { status: "failed", errorCode: "not_stored", error: expect.stringMatching(/could not be stored.*picky/) },
    { status: "succeeded" },
  ]);
  expect(provider.requests).toHaveLength(3);
  expect(await runtime().db.call.count({ where: { teamId: admin.teamId } })).toBe(3);
});

test("a check's score that cannot be stored does not cost the output", async () => {
  await givenRefusal("Score", "comment");
  const { settled, attempts } = await givenExperiment({ answer: oneUnstorable });

  await settled();
  expect((await attempts())[1]).toMatchObject({
    status: "succeeded",
    scores: [{ cell: "errored", comment: expect.stringContaining("could not be stored") }],
  });
});

test("a judge's score that cannot be stored is a grading error, and costs no other", async () => {
  await givenRefusal("Score", "comment");
  const { admin, experiments } = await givenFinished(3);
  const { versionId } = await givenJudge(admin, (prompt) =>
    says({ reason: caseIn(prompt) === 1 ? "unstorable" : "Fine.", score: 90 }),
  );

  await graded(admin, experiments[0], versionId);
  expect((await experiments[0].series())[0].coverage).toMatchObject({ graded: 2, errored: 1 });
});

test("an output made on demand that cannot be stored fails its scenario, with the reason", async () => {
  await givenRefusal("AttemptBody", "output");
  const { admin, scenarioId, ran } = await givenOnDemand(() => ({ body: { text: "unstorable" } }));

  await runScenario(admin, { scenarioId });
  expect(await ran(admin)).toMatchObject({ state: "failed", failure: expect.stringContaining("picky") });
});

test("a result is held for as long as the database is away, but not for ever by one that answers", async () => {
  let tries = 0;
  const store = async () => (++tries < 200 ? Promise.reject(new Error("No.")) : "stored");
  await expect(retryStore(store, 0)).rejects.toThrow("No.");

  const reachable = runtime();
  onTestFinished(() => setRuntime(reachable));
  setRuntime({ ...reachable, db: { $queryRaw: () => Promise.reject(new Error("Away.")) } });
  tries = 0;
  expect(await retryStore(store, 0)).toBe("stored");
});
