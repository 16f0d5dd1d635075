import { expect, test } from "vitest";
import { completeDraft, withAdded } from "@/components/launching/launch-defaults";
import { listAgentChoices } from "@/lib/services/agents/list-agent-choices";
import { archiveAgent } from "@/lib/services/archive/archive";
import { findArchived } from "@/lib/services/archive/find-archived";
import { listDatasetChoices } from "@/lib/services/datasets/list-dataset-choices";
import { saveSlice } from "@/lib/services/datasets/slices/save-slice";
import { listEvaluatorChoices } from "@/lib/services/evaluators/list-evaluator-choices";
import { listRecentLaunches } from "@/lib/services/launching/list-recent-launches";
import { createReview } from "@/lib/services/reviews/create/create-review";
import { echoCases, range } from "../support/files";
import { EQUALS, givenAdmin, givenDataset, givenEvaluator, givenRecorded, launch } from "../support/given";
import { GOOD } from "../support/given-review";

const choicesOf = async (admin) => ({
  datasets: await listDatasetChoices(admin, {}),
  agents: await listAgentChoices(admin, {}),
  evaluators: await listEvaluatorChoices(admin, {}),
  recent: await listRecentLaunches(admin, {}),
});

const OUTPUTS = range(3).map((n) => ({ id: `c${n}`, output: `q${n}` }));

async function givenParts(admin, name) {
  return {
    datasetId: await givenDataset(admin, echoCases(3)),
    snapshotIds: [await givenRecorded(admin, OUTPUTS, { name })],
    evaluatorIds: [await givenEvaluator(admin, EQUALS, name)],
  };
}

const launched = async (admin, plan) => (await launch(admin, plan))[0].settled();

test("a launch takes after the last one with what is in hand, and not after the newest things", async () => {
  const admin = await givenAdmin();
  const [first, second] = [await givenParts(admin, "First"), await givenParts(admin, "Second")];
  const unused = await givenParts(admin, "Unused");
  const { id: sliceId } = await saveSlice(admin, {
    datasetId: first.datasetId,
    name: "Smoke",
    cases: { by: "hand", caseIds: ["c0"] },
  });
  await givenDataset(admin, echoCases(4), first.datasetId);
  await launched(admin, { ...first, sliceId, datasetVersion: 1 });
  await launched(admin, second);
  await givenDataset(admin, echoCases(4), second.datasetId);

  const choices = await choicesOf(admin);
  const like = ({ snapshotIds: [baselineId], ...plan }) => ({ ...plan, baselineId });
  expect(completeDraft({}, choices)).toMatchObject({ ...like(second), datasetVersion: "", sliceId: "" });
  for (const chosen of [{ baselineId: first.snapshotIds[0] }, { evaluatorIds: first.evaluatorIds }])
    expect(completeDraft(chosen, choices)).toMatchObject({ ...like(first), datasetVersion: "1", sliceId });
  expect(completeDraft({ datasetId: first.datasetId }, choices)).toMatchObject({
    ...like(first),
    datasetVersion: "",
    sliceId: "",
  });

  const emptied = { datasetId: "", baselineId: "" };
  expect(completeDraft(emptied, choices)).toMatchObject(emptied);

  const back = (section, after) => completeDraft(withAdded({ adding: { section, after } }, choices), choices);
  expect(back("datasets", second.datasetId).datasetId).toBe(unused.datasetId);
  expect(back("datasets", unused.datasetId).datasetId).toBe(second.datasetId);
  expect(back("evaluators", second.evaluatorIds[0]).evaluatorIds).toEqual([
    ...second.evaluatorIds,
    ...unused.evaluatorIds,
  ]);
});

test("the dataset and agent that a review made from a file are chosen only for each other", async () => {
  const admin = await givenAdmin();
  const { datasetId, snapshotIds } = await givenParts(admin, "Own");
  // Release 0.1.0 made a dataset, an agent and an experiment for a review of a file.
  const fromFile = { ...(await givenParts(admin, "From a file")), evaluatorIds: [], concurrency: 1 };
  const [{ experimentId, settled }] = await launch(admin, fromFile);
  await settled();
  await createReview(admin, {
    name: "From a file",
    source: { kind: "experiment", experimentId, sample: { by: "all" } },
    questions: [GOOD],
  });

  const choices = await choicesOf(admin);
  expect(completeDraft({}, choices)).toMatchObject({
    datasetId,
    baselineId: snapshotIds[0],
    candidateIds: [],
  });
  expect(completeDraft({ datasetId: choices.datasets[0].id }, choices)).toMatchObject({
    baselineId: choices.agents[0].snapshots[0].id,
    candidateIds: [],
  });
});

test("an archived agent is found by its snapshot, and only in its own team", async () => {
  const admin = await givenAdmin();
  const { datasetId, snapshotIds } = await givenParts(admin, "Old");
  const [{ id }] = await listAgentChoices(admin, {});
  await archiveAgent(admin, { id, archived: true });

  const ids = [datasetId, ...snapshotIds];
  expect(await findArchived(admin, { ids })).toEqual([{ noun: "agent", id, name: "Old" }]);
  expect(await findArchived(await givenAdmin(), { ids: [id, ...ids] })).toEqual([]);
});

test("after the sample a launch takes after it, and an edit of its agent becomes the candidate", async () => {
  const admin = await givenAdmin();
  const parts = await givenParts(admin, "Sample");
  await givenEvaluator(admin, EQUALS, "Newer");
  await launched(admin, parts);
  const choices = await choicesOf(admin);
  const [agent] = choices.agents.map((one) => ({ ...one, sample: true }));
  expect(completeDraft({}, { ...choices, agents: [agent] }).evaluatorIds).toEqual(parts.evaluatorIds);

  const later = { ...agent.snapshots[0], id: "f", number: 2 };
  const own = { ...agent, id: "own", sample: false, snapshots: [{ ...agent.snapshots[0], id: "0" }] };
  const agents = [own, { ...agent, snapshots: [later, ...agent.snapshots] }];
  expect(completeDraft({}, { ...choices, agents }).candidateIds).toEqual([later.id]);
});

test("a new dataset takes after one with its fields, but not its evaluators if it lacks their expected answers", async () => {
  const admin = await givenAdmin();
  const [questions, tickets] = [await givenParts(admin, "Questions"), await givenParts(admin, "Tickets")];
  tickets.datasetId = await givenDataset(admin, [{ id: "c0", ticket: "Hello", expected: "q0" }]);
  await launched(admin, questions);
  await launched(admin, tickets);
  const draftFor = async (cases) =>
    completeDraft({ datasetId: await givenDataset(admin, cases) }, await choicesOf(admin));

  const [baselineId] = questions.snapshotIds;
  expect(await draftFor(echoCases(2))).toMatchObject({ baselineId, evaluatorIds: questions.evaluatorIds });
  expect(await draftFor([{ question: "Why?" }])).toMatchObject({ baselineId, evaluatorIds: [] });
});
