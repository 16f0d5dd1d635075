import { expect, test } from "vitest";
import { echoCases } from "../support/files";
import {
  givenAdmin,
  givenAgent,
  givenDataset,
  givenEvaluator,
  givenProvider,
  givenRecorded,
  launch,
} from "../support/given";
import { givenJudge } from "../support/given-judge";
import { fencedIn, says } from "../support/provider";

const LOST = "lost in transit";
const CALL = { name: "track", arguments: { order: 7 } };

/** Launches the agent with a judge of groundedness and a validator, and gives what each was shown. */
async function shownOf(admin, snapshotId) {
  const judge = await givenJudge(admin, () => says({ pass: false }), {
    scale: "boolean",
    needs: ["context"],
  });
  const validator = await givenProvider(admin, () => ({ body: { pass: false } }), { kind: "http" });
  const [experiment] = await launch(admin, {
    datasetId: await givenDataset(admin, echoCases(1)),
    snapshotIds: [snapshotId],
    evaluatorIds: [
      judge.evaluatorId,
      await givenEvaluator(admin, { kind: "tool", connection: validator.connectionId }),
    ],
  });
  await experiment.settled();
  expect(await experiment.series()).toMatchObject([{ figure: 0 }, { figure: 0 }]);
  return {
    judge: fencedIn(judge.provider.requests[0].prompt, "tool-calls"),
    validator: validator.requests[0].body.toolCalls,
  };
}

async function givenModel(admin, answer, reply = LOST) {
  const { model } = await givenProvider(admin, answer);
  const tools = [{ name: "track", description: "Finds a parcel.", readOnly: true, reply }];
  return givenAgent(admin, { kind: "model", model, prompt: "{{question}}", tools });
}

const tracking = ({ toolResults }) =>
  toolResults.length > 0 ? "delivered" : { calls: [["track", { order: 7 }]] };

const AGENTS = {
  "a model agent": (admin) => givenModel(admin, tracking),
  async "an app"(admin) {
    const body = { text: "delivered", calls: [{ ...CALL, result: LOST }] };
    const { connectionId } = await givenProvider(admin, () => ({ body }), { kind: "http" });
    return givenAgent(admin, { kind: "http", connection: connectionId, output: "text", toolCalls: "calls" });
  },
  "a file": (admin) =>
    givenRecorded(admin, [{ id: "c0", output: "delivered", toolCalls: [{ ...CALL, result: LOST }] }]),
};

test.each(Object.keys(AGENTS))("judges and validators get the tool results of %s", async (kind) => {
  const admin = await givenAdmin();
  const { judge, validator } = await shownOf(admin, await AGENTS[kind](admin));
  expect(JSON.parse(judge)).toEqual([{ ...CALL, result: LOST }]);
  expect(validator).toEqual([{ ...CALL, result: LOST }]);
});

test("a judge gets as much of a long result as the model did", async () => {
  const admin = await givenAdmin();
  const reply = `${"scanned ".repeat(3000)}${LOST}`;
  expect((await shownOf(admin, await givenModel(admin, tracking, reply))).judge).toContain(reply);
});

test("a model that answers without asking its tools is judged, and is no gap", async () => {
  const admin = await givenAdmin();
  const { judge } = await shownOf(admin, await givenModel(admin, () => "delivered"));
  expect(judge).toBe("(No tool was called.)");
});

test("groundedness is refused for a file whose calls have no results", async () => {
  const admin = await givenAdmin();
  const rows = [{ id: "c0", output: "delivered", toolCalls: [{ name: "save", arguments: { result: 1 } }] }];
  await expect(shownOf(admin, await givenRecorded(admin, rows))).rejects.toThrow("needs retrieved context");
});
