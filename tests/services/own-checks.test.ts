import { expect, test } from "vitest";
import { runtime } from "@/lib/platform/runtime";
import { compareExperiments } from "@/lib/services/compare/compare-experiments";
import { checkLaunch } from "@/lib/services/launching/check-launch";
import {
  givenAdmin,
  givenDataset,
  givenEvaluator,
  givenProvider,
  givenRecorded,
  launch,
} from "../support/given";

const CASES = [
  { id: "a", question: "A", expected: "30 days", checks: [{ check: "contains", value: "never", not: true }] },
  { id: "b", question: "B", expected: "never", checks: [{ check: "contains", value: "never", not: true }] },
  { id: "c", question: "C", expected: "1" },
];

async function givenPlan(cases = CASES) {
  const admin = await givenAdmin();
  const outputs = cases.map(({ id, expected }) => ({ id, output: expected ?? "None" }));
  const plan = {
    datasetId: await givenDataset(admin, cases),
    snapshotIds: [await givenRecorded(admin, outputs)],
    evaluatorIds: [],
  };
  return { admin, plan };
}

async function scoresOf(admin, plan) {
  const [experiment] = await launch(admin, plan);
  await experiment.settled();
  const series = await experiment.series();
  return { ...experiment, scores: series.map(({ definition, figure }) => [definition.name, figure]) };
}

test("a launch grades the cases' own checks, by one evaluator however many launch at once", async () => {
  const { admin, plan } = await givenPlan();
  const withEquals = { ...plan, evaluatorIds: [await givenEvaluator(admin, undefined, "right")] };
  const [first, second] = await Promise.all([scoresOf(admin, plan), scoresOf(admin, withEquals)]);
  expect(first.scores).toEqual([["checks", 0.5]]);
  expect(second.scores).toEqual([
    ["right", 1],
    ["checks", 0.5],
  ]);

  const { result } = await compareExperiments(admin, {
    baselineId: second.experimentId,
    candidateIds: [first.experimentId],
  });
  expect(result.contests[0].series).toMatchObject([{ pairedCases: 2 }]);
});

test("they are graded once where an evaluator for them is chosen, and not at all where there are none", async () => {
  const { admin, plan } = await givenPlan();
  const own = await givenEvaluator(admin, { kind: "assertion", check: "caseChecks" }, "own");
  expect((await scoresOf(admin, { ...plan, evaluatorIds: [own] })).scores).toEqual([["own", 0.5]]);

  const plain = await givenPlan(CASES.slice(2));
  expect((await scoresOf(plain.admin, plain.plan)).scores).toEqual([]);
  expect(await runtime().db.evaluator.count({ where: { teamId: plain.admin.teamId } })).toBe(0);
});

test.each([
  [{ check: "exists", path: "a..b", not: true }, /the case “d”.*cannot be read/],
  [{ check: "contains", value: "x", tolerance: 1 }, /the case “d”.*does not use tolerance/],
  [{ check: "latency", value: 5 }, /checks of their own.*needs latency/],
])("a case's check %j is refused at the launch", async (check, message) => {
  const { admin, plan } = await givenPlan([
    ...CASES,
    { id: "d", question: "D", expected: "x", checks: [check] },
  ]);
  await expect(launch(admin, plan)).rejects.toThrow(message);
});

test("a case whose value an evaluator cannot use is refused at the launch, as in a suite", async () => {
  const { admin, plan } = await givenPlan(CASES.map(({ checks, ...item }) => item));
  const evaluatorIds = [await givenEvaluator(admin, { kind: "assertion", check: "number" })];
  await expect(launch(admin, { ...plan, evaluatorIds })).rejects.toThrow(/the case “a”.*not a number/);
});

test("the launch page says when agents would see what looks like the answer", async () => {
  const { admin, plan } = await givenPlan([{ id: "a", input: { input: "2 + 2", target: "4" } }]);
  expect((await checkLaunch(admin, plan)).notes).toContainEqual(
    expect.stringContaining("input field “target”"),
  );
});

test("a launch does not warn of cases that have no checklist, but refuses a judge that no case has one for", async () => {
  const { admin, plan } = await givenPlan([{ ...CASES[2], id: "a", checklist: ["Is short"] }, CASES[2]]);
  const { model } = await givenProvider(admin);
  const evaluatorIds = [await givenEvaluator(admin, { kind: "judge", model, needs: ["checklist"] })];
  expect((await checkLaunch(admin, { ...plan, evaluatorIds })).notes).toEqual([]);

  const datasetId = await givenDataset(admin, [CASES[2]]);
  await expect(checkLaunch(admin, { ...plan, datasetId, evaluatorIds })).rejects.toThrow("which no case has");
});
