import { expect, test } from "vitest";
import { echoCases, jsonLines } from "../support/files";
import { givenBaseline } from "../support/served";
import { givenFolder, givenSuite } from "../support/suite";
import { useServed } from "../support/use-served";

const served = useServed();

const datasetOf = async (name) => (await served.api("GET", `/evaluation/datasets?search=${name}`))[0];

async function expectedIn(name) {
  const items = await served.api("GET", `/evaluation/datasets/${(await datasetOf(name)).id}/items`);
  return Object.fromEntries(items.map(({ id, expected }) => [id, expected]));
}

test("ci runs the cases of its file, and no others, on a dataset that exists", async () => {
  await givenBaseline(served, "file");
  const { assay, write } = givenFolder();
  async function asked(rows, ...more) {
    write("cases.csv", `id,question\n${rows.join("\n")}\n`);
    const from = served.provider.requests.length;
    const args = "ci --dataset file --agent file --evaluator file --cases cases.csv".split(" ");
    const { code } = await assay([...args, ...more], served.env);
    const requests = served.provider.requests.slice(from).filter(({ body }) => body.model === "small");
    return [code, ...requests.map(({ prompt }) => prompt).sort()];
  }

  expect(await asked(["c0,edited 0", "new,wrong 9 1"])).toEqual([1, "edited 0", "wrong 9 1"]);
  expect(await asked(["c0,edited 0"], "--request-key", "again")).toEqual([0, "edited 0"]);
  expect(await asked(["c0,edited 0"], "--request-key", "again")).toEqual([0]);
  expect(await datasetOf("file")).toMatchObject({ caseCount: 41, version: 2 });
});

test("ci refuses a setting that cannot apply before any call, and a slice pairs with a whole baseline", async () => {
  const { baselineId, datasetId } = await givenBaseline(served, "flags");
  const { assay } = givenFolder();
  const ci = (flags) =>
    assay(`ci --dataset flags --agent flags --baseline ${baselineId} ${flags}`, served.env);
  const calls = served.provider.requests.length;
  for (const [flags, message] of [
    ["--ignore flgas", "Did you mean “flags”?"],
    ["--ignore flags --min-pass-rate 0.5", "--min-pass-rate: flags is ignored"],
    ["--min-coverage 50", "from 0 to 1"],
  ])
    expect(await ci(flags)).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
  expect(served.provider.requests).toHaveLength(calls);

  await served.api("POST", `/evaluation/datasets/${datasetId}/slices`, {
    name: "smoke",
    caseIds: ["c0", "c1"],
  });
  expect((await ci("--slice smoke")).code).toBe(0);
});

test("an old result folder is uploaded whole, and the dataset stays as it is", async () => {
  const records = echoCases(3).map((item) => ({ ...item, metadata: { topic: "old" } }));
  const { assay, write } = await givenSuite({ name: "aged", records });
  await assay("run --output old");
  write("cases.jsonl", jsonLines([{ ...records[0], question: "new", expected: "new" }, records[1]]));
  await assay("run --output new --upload", served.env);
  const { id, version } = await datasetOf("aged");
  await served.api("POST", `/evaluation/datasets/${id}/items`, {
    items: [{ id: "c1", input: { question: "q1" }, expected: "edited" }],
  });

  const { stdout, stderr } = await assay("upload old --json", served.env);
  expect(await expectedIn("aged")).toEqual({ c0: "new", c1: "edited" });
  expect(await datasetOf("aged")).toMatchObject({ version: version + 1, caseCount: 2 });
  expect(stderr).toContain("3 cases");

  const path = `/evaluation/experiments/${JSON.parse(stdout).experiments[0].id}`;
  expect(await served.api("GET", `${path}/items`)).toMatchObject(
    records.map(({ id: caseId, expected }) => ({ caseId, expected, output: expected })),
  );
  const definition = await served.api("POST", "/evaluation/definitions", { name: "Liked", type: "boolean" });
  const score = { caseId: "c2", repetition: 1, definitionId: definition.id, value: true, reference: "a" };
  await served.api("POST", `${path}/scores`, score);
  expect((await served.api("GET", `${path}/summary`)).scores[1]).toMatchObject({ coverage: { graded: 1 } });
});

test("a new run brings the suite's changes to the dataset, and leaves a case that was edited there", async () => {
  const records = echoCases(2);
  const { assay, write } = await givenSuite({ name: "edits", records });
  await assay("run --output first");
  write("cases.jsonl", jsonLines([{ ...records[0], expected: "second" }, records[1]]));
  await assay("run --output second");
  for (const folder of ["first", "second"]) await assay(`upload ${folder}`, served.env);
  expect(await expectedIn("edits")).toEqual({ c0: "second", c1: "q1" });

  await served.api("POST", `/evaluation/datasets/${(await datasetOf("edits")).id}/items`, {
    items: [{ id: "c1", input: { question: "q1" }, expected: "edited" }],
  });
  write("cases.jsonl", jsonLines(echoCases(3)));
  expect((await assay("run --upload", served.env)).code).toBe(0);
  expect(await expectedIn("edits")).toEqual({ c0: "q0", c1: "edited", c2: "q2" });
});

test("ci refuses a file that would erase the dataset's answers, and stores nothing", async () => {
  await givenBaseline(served, "answers");
  const { id } = await datasetOf("answers");
  await served.api("POST", `/evaluation/datasets/${id}/items`, {
    items: [{ id: "c0", input: { question: "q0" }, expected: "a" }],
  });
  const { assay } = givenFolder({ "cases.csv": "id,question,Right one\nc0,q0,a\n" });

  const args = "ci --dataset answers --agent answers --evaluator answers --cases cases.csv";
  expect(await assay(args, served.env)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("expected answers"),
  });
  expect((await expectedIn("answers")).c0).toBe("a");
});
