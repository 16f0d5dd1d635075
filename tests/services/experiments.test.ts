import { describe, expect, test } from "vitest";
import { runtime } from "@/lib/platform/runtime";
import { saveAgent } from "@/lib/services/agents/save-agent";
import { listAttempts } from "@/lib/services/attempts/list-attempts";
import { compareExperiments } from "@/lib/services/compare/compare-experiments";
import { saveEvaluator } from "@/lib/services/evaluators/save-evaluator";
import { checkLaunch } from "@/lib/services/launching/check-launch";
import { launchExperiments } from "@/lib/services/launching/launch-experiments";
import { cancelExperiment } from "@/lib/services/running/cancel-experiment";
import { resumeExperiment } from "@/lib/services/running/resume-experiment";
import { runExperiment } from "@/lib/services/running/run-experiment";
import { compareTwo, queryOf } from "../support/compare";
import { echoCases, range } from "../support/files";
import {
  givenAdmin,
  givenAgent,
  givenDataset,
  givenEvaluator,
  givenExperiment,
  givenProvider,
  givenRecorded,
  launch,
} from "../support/given";
import { latch } from "../support/provider";

async function givenPlan({ cases = echoCases(4), prompt = "{{question}}", evaluator, answer } = {}) {
  const admin = await givenAdmin();
  const provider = await givenProvider(admin, answer);
  const config = { kind: "model", model: provider.model, prompt };
  const agent = await saveAgent(admin, { name: "Bot", config });
  const plan = {
    datasetId: await givenDataset(admin, cases),
    snapshotIds: [agent.snapshotId],
    evaluatorIds: [await givenEvaluator(admin, evaluator, "Same")],
  };
  return { admin, provider, plan, agentId: agent.id, config };
}

describe("a launch", () => {
  test.each([
    [
      { prompt: "{{qestion}}" },
      /Bot cannot run: it needs “qestion”, which no case has. The input fields are “question”/,
    ],
    [{ prompt: "{{expected}}" }, /it needs “expected”, which no case has/],
    [
      { cases: [...echoCases(1500), { id: "odd", query: "q", expected: "q" }] },
      /“question”, which is missing from 1 of 1,501 cases, such as “odd”/,
    ],
    [{ cases: [{ question: "q" }] }, /Same cannot grade: it needs “expected”/],
    [{ evaluator: { kind: "assertion", check: "number" } }, /“q0”, is not a number/],
  ])("that could not work is refused before the first call (%#)", async (given, cause) => {
    const { admin, provider, plan } = await givenPlan(given);
    await expect(launchExperiments(admin, plan)).rejects.toThrow(cause);
    expect(provider.requests).toEqual([]);
    expect(await runtime().db.experiment.count({ where: { teamId: admin.teamId } })).toBe(0);
  });

  test("with no case, or with outputs for other cases is refused", async () => {
    const { admin, plan } = await givenPlan();
    const empty = await runtime().db.dataset.create({ data: { teamId: admin.teamId, name: "Empty" } });
    await expect(launchExperiments(admin, { ...plan, datasetId: empty.id })).rejects.toThrow("has no cases");

    const snapshotIds = [await givenRecorded(admin, [{ id: "other", output: "x" }])];
    await expect(launchExperiments(admin, { ...plan, snapshotIds })).rejects.toThrow(
      "No id in outputs.jsonl",
    );
  });

  test("makes as many calls as it said it would", async () => {
    const { admin, provider, plan } = await givenPlan({
      cases: [...echoCases(4), { question: "no answer" }],
    });
    plan.snapshotIds.push(
      await givenRecorded(
        admin,
        echoCases(4).map(({ id }) => ({ id, output: "x" })),
      ),
    );
    plan.evaluatorIds.push(
      await givenEvaluator(admin, { kind: "judge", model: provider.model, rubric: "Says {{expected}}" }),
    );
    plan.repetitions = 3;

    const summary = await checkLaunch(admin, plan);
    expect(summary).toMatchObject({
      attempts: 20,
      estimates: { generation: { calls: 15 }, grading: { calls: 16 } },
    });
    expect(summary.notes.join(" ")).toMatch(
      /1 repetition.*no output for 1 attempt.*missing from 1 of 5 cases/,
    );

    for (const experiment of await launch(admin, plan)) await experiment.settled();
    expect(provider.requests).toHaveLength(31);
  });

  test("sent twice at once with one key is launched once", async () => {
    const { admin, provider, plan } = await givenPlan();
    const [[first], [second]] = await Promise.all(
      [1, 2].map(() => launch(admin, { ...plan, requestKey: "once" })),
    );
    expect(second.experimentId).toBe(first.experimentId);
    await first.settled();
    expect(provider.requests).toHaveLength(4);
  });
});

describe("a run", () => {
  test("of 3 repetitions makes 3 real calls for each case, and its mean is over cases", async () => {
    let calls = 0;
    // The second case passes once, and its other two attempts fail. Pooled, the rate would be 1 in 4.
    const answer = ({ prompt }) =>
      prompt === "q0" ? "wrong" : calls++ === 0 ? prompt : { status: 400, body: {} };
    const { provider, settled, series } = await givenExperiment({
      cases: echoCases(2),
      repetitions: 3,
      answer,
    });
    await settled();
    expect(provider.requests.map(({ prompt }) => prompt).sort()).toEqual([
      "q0",
      "q0",
      "q0",
      "q1",
      "q1",
      "q1",
    ]);
    expect(await series()).toMatchObject([{ figure: 0.5, coverage: { graded: 4, failed: 2 } }]);
  });

  test("keeps to its concurrency, and marks each attempt before its call", async () => {
    const replies = latch();
    const { provider, run, settled } = await givenExperiment({
      cases: echoCases(40),
      concurrency: 5,
      answer: () => replies.opened,
    });
    await expect.poll(() => provider.inFlight).toBe(5);
    expect(await run()).toMatchObject({
      status: "running",
      progress: { generation: { invoking: 5, queued: 35 } },
    });

    replies.open("done");
    await settled();
    expect([provider.mostInFlight, provider.requests.length]).toEqual([5, 40]);
  });

  test("that is cancelled keeps the calls in flight, starts no more, and can be resumed", async () => {
    const replies = latch();
    const { admin, experimentId, provider, settled } = await givenExperiment({
      cases: echoCases(20),
      concurrency: 3,
      answer: () => replies.opened,
    });
    await expect.poll(() => provider.inFlight).toBe(3);
    await cancelExperiment(admin, { experimentId });
    replies.open("done");
    expect(await settled()).toMatchObject({
      status: "cancelled",
      progress: { generation: { succeeded: 3, queued: 17 } },
    });

    await resumeExperiment(admin, { experimentId });
    expect((await settled()).status).toBe("finished");
    expect(provider.requests).toHaveLength(20);
  });

  test("retries only what failed, and keeps the cost of both tries", async () => {
    const answer = ({ prompt }) => (prompt === "q1" ? { finish: "filtered", text: "" } : prompt);
    const { admin, experimentId, provider, settled, series } = await givenExperiment({ answer });
    expect((await settled()).retryCount).toBe(1);
    expect((await listAttempts(admin, { experimentId, filter: "failed" })).rows).toMatchObject([
      { caseId: "c1" },
    ]);

    provider.answer = ({ prompt }) => prompt;
    await Promise.all([1, 2].map(() => resumeExperiment(admin, { experimentId, retryFailed: true })));
    expect(await settled()).toMatchObject({ status: "finished", spend: [{ calls: 4 }] });
    expect(provider.requests).toHaveLength(4);
    expect(await series()).toMatchObject([{ figure: 1, coverage: { graded: 3 } }]);
  });

  test("that is taken over sends nothing twice, and its late answers still count", async () => {
    const replies = latch();
    const { experimentId, provider, run } = await givenExperiment({
      cases: echoCases(30),
      concurrency: 4,
      answer: () => replies.opened,
    });
    await expect.poll(() => provider.inFlight).toBe(4);

    provider.answer = () => "prompt";
    await runExperiment(experimentId, new AbortController().signal);
    expect((await run()).progress.generation).toMatchObject({ succeeded: 26, indeterminate: 4 });

    replies.open("late");
    await expect.poll(async () => (await run()).status).toBe("finished");
    expect(provider.requests).toHaveLength(30);
    expect((await run()).spend).toMatchObject([{ calls: 30, unpriced: 0 }]);
  });

  test("does not wait behind a stuck one", async () => {
    const replies = latch();
    const stuck = await givenExperiment({ answer: () => replies.opened });
    expect((await (await givenExperiment()).settled()).status).toBe("finished");
    replies.open("done");
    await stuck.settled();
  });
});

describe("a comparison", () => {
  test("does not call a candidate better that errors on its hardest cases", async () => {
    const number = (prompt) => Number(/\d+/.exec(prompt)[0]);
    const answer = ({ prompt }) => {
      if (prompt.startsWith("new"))
        return number(prompt) < 45 ? `q${number(prompt)}` : { status: 400, body: {} };
      return number(prompt) < 8 ? "wrong" : prompt;
    };
    const { admin, plan, config } = await givenPlan({ cases: echoCases(60), answer });
    plan.snapshotIds.push(await givenAgent(admin, { ...config, prompt: "new {{question}}" }, "New"));

    const result = await compareTwo(admin, ...(await launch(admin, plan)));
    expect(result.series[0].estimate.interval[0]).toBeGreaterThan(0);
    expect(result).toMatchObject({
      verdict: "incomplete",
      cases: { counts: { improvement: 8, no_score: 15 } },
    });
    expect(result.headline.detail).toBe("New lacks 15 scores, too many to leave out.");
  });

  test("gives no verdict while either side is running", async () => {
    const replies = latch();
    const { admin, plan } = await givenPlan({ answer: () => replies.opened });
    const arms = await launch(admin, { ...plan, snapshotIds: [...plan.snapshotIds, ...plan.snapshotIds] });
    expect((await compareExperiments(admin, queryOf(...arms))).result).toBeNull();

    replies.open("done");
    expect((await compareTwo(admin, ...arms)).verdict).toBe("unclear");
  });

  test("refuses experiments on different datasets", async () => {
    const { admin, plan } = await givenPlan();
    const [first] = await launch(admin, plan);
    const [second] = await launch(admin, { ...plan, datasetId: await givenDataset(admin, echoCases(4)) });
    await expect(compareTwo(admin, first, second)).rejects.toThrow("different datasets");
  });

  test("history never changes: later edits of cases, agent and evaluator leave an experiment as it was", async () => {
    const { admin, plan, agentId, config } = await givenPlan();
    const [before] = await launch(admin, plan);
    const read = async () => [await before.settled(), await before.series(), await before.attempts()];
    const original = await read();

    await givenDataset(
      admin,
      [
        { id: "c0", question: "edited", expected: "x" },
        { id: "c9", question: "new", expected: "x" },
      ],
      plan.datasetId,
    );
    const { snapshotId } = await saveAgent(admin, {
      agentId,
      name: "Bot",
      config: { ...config, prompt: "Say {{question}}" },
    });
    const [after] = await launch(admin, { ...plan, snapshotIds: [snapshotId] });
    const result = await compareTwo(admin, before, after, { search: "edited" });
    expect(result.name).toBe("Bot #2");
    expect(result).toMatchObject({
      series: [{ pairedCases: 3 }],
      unmatched: { revised: 1, onlyCandidate: 1 },
      cases: { rows: [{ caseId: "c0", change: "unmatched" }] },
    });

    await saveEvaluator(admin, {
      evaluatorId: plan.evaluatorIds[0],
      name: "Same",
      config: { kind: "assertion", check: "contains" },
    });
    const [regraded] = await launch(admin, plan);
    expect(await compareTwo(admin, before, regraded)).toMatchObject({
      verdict: "incomplete",
      unshared: { candidate: [{ evaluator: { version: 2 } }] },
    });
    expect(await read()).toEqual(original);
  });
});

test("a search goes through every attempt, in cases and outputs, a page at a time and under a filter", async () => {
  const experiment = await givenExperiment({
    cases: range(700).map((n) => ({ id: `c${n}`, question: n === 3 ? "Å 50%" : `q${n}`, expected: "found" })),
    evaluator: { kind: "assertion", check: "contains" },
    answer: ({ prompt }) =>
      /^q\d*9$/.test(prompt) ? `å 50% ${prompt === "q699" ? "" : "found"}` : "å 500 found",
  });
  await experiment.settled();
  const list = async (query) => {
    const { rows, total } = await listAttempts(experiment.admin, {
      experimentId: experiment.experimentId,
      search: "Å 50%",
      ...query,
    });
    return [total, rows.length, rows[0].id === rows.at(-1).id ? rows[0].preview : rows[1].preview];
  };

  expect(await list({})).toEqual([71, 50, "å 50% found"]);
  expect(await list({ page: 2 })).toEqual([71, 21, "å 50% found"]);
  expect(await list({ filter: "not_passing" })).toEqual([1, 1, expect.stringMatching(/^å 50% ?$/)]);
});
