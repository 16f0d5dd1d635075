import { jsonLines, range } from "../support/files";

/** What `launch` takes to play short outputs back from a file, with no grading. */
export async function recordedPlan({ request, api }, datasetId, cases) {
  const outputs = new File(
    [jsonLines(range(cases).map((n) => ({ id: `c${n}`, output: `The answer is a${n}.` })))],
    "outputs.jsonl",
  );
  const config = { kind: "recorded", file: (await request("uploadOutputs", {}, outputs)).id };
  const { id: agentId, snapshotId } = await api("POST", "/agents", { name: "Recorded", config });
  return { datasetId, subject: { kind: "agent_snapshot", agentId, snapshotId }, evaluatorIds: [] };
}
