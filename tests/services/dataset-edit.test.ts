import { describe, expect, test } from "vitest";
import { runtime } from "@/lib/platform/runtime";
import { addToDataset } from "@/lib/services/attempts/add-to-dataset";
import { diffVersions } from "@/lib/services/datasets/diff-versions";
import { saveEdit } from "@/lib/services/datasets/edit/save-edit";
import { listVersions } from "@/lib/services/datasets/list-versions";
import { restoreVersion } from "@/lib/services/datasets/restore-version";
import { saveSlice } from "@/lib/services/datasets/slices/save-slice";
import { compareTwo } from "../support/compare";
import { echoCases, range } from "../support/files";
import {
  givenAdmin,
  givenDataset,
  givenEvaluator,
  givenExperiment,
  givenRecorded,
  launch,
} from "../support/given";
import { gridOf, typed } from "../support/grid";

const Q = "input.question";

async function givenEditor(count = 3) {
  const admin = await givenAdmin();
  const datasetId = await givenDataset(admin, echoCases(count));
  return {
    admin,
    datasetId,
    save: (draft) => saveEdit(admin, { datasetId, baseVersion: 1, ...draft }),
    grid: (query) => gridOf(admin, { datasetId, ...query }),
    async run(plan) {
      const outputs = echoCases(count).map(({ id, expected }) => ({ id, output: expected }));
      const [experiment] = await launch(admin, {
        datasetId,
        snapshotIds: [await givenRecorded(admin, outputs)],
        evaluatorIds: [await givenEvaluator(admin)],
        ...plan,
      });
      await experiment.settled();
      return experiment;
    },
  };
}

test("a draft is one version, with one revision for each case that it changes or adds", async () => {
  const { admin, datasetId, save, grid } = await givenEditor();
  const before = await grid();
  const changed = [typed("c0", { [Q]: "007", expected: null }), typed("c1", { [Q]: "q1" })];
  const added = [typed("n", { [Q]: "new", "metadata.tag": "" })];
  expect(await save({ changed, added, archived: ["c2"], message: "Tidy" })).toMatchObject({ version: 2 });

  expect(await grid()).toEqual([
    { id: "c0", [Q]: "007" },
    before[1],
    { id: "n", [Q]: "new", "metadata.tag": "" },
  ]);
  expect(await grid({ version: 1 })).toEqual(before);
  expect(await runtime().db.caseRevision.count({ where: { datasetId } })).toBe(5);
  expect((await listVersions(admin, { datasetId })).rows[0]).toMatchObject({
    message: "Tidy",
    caseCount: 3,
    author: "admin",
  });
  expect(await save({ baseVersion: 2, changed: [changed[1]] })).toMatchObject({ version: 2 });
});

test.each([
  [{ added: [typed("c0", { [Q]: "x" })] }, /already is a case/],
  [{ changed: [typed("c0", { [Q]: null })] }, /The case “q0” has no input/],
  [{ changed: [typed("nope", { [Q]: "x" })] }, /no case “nope”/],
  [{ changed: [{ caseId: "c0", cells: [[Q, { text: "{", isJson: true }]] }] }, /not valid JSON/],
  [{ changed: [typed("c0", { "input.b": "x" })], renames: [["input.b", Q]] }, /Two columns/],
])("the draft %j is refused whole", async (draft, cause) => {
  const { save, grid } = await givenEditor();
  await expect(save({ archived: ["c2"], ...draft })).rejects.toThrow(cause);
  expect(await grid()).toHaveLength(3);
});

test("a new case may have the input that an edited one once had, but not one that a case still has", async () => {
  const { save, grid } = await givenEditor(1);
  const added = [typed(undefined, { [Q]: "first" })];
  await save({ added });
  await expect(save({ baseVersion: 2, added })).rejects.toThrow(/same input/);
  await save({ baseVersion: 2, changed: [typed((await grid())[1].id, { [Q]: "edited" })] });
  await save({ baseVersion: 3, added });
  expect((await grid()).map((row) => row[Q])).toEqual(["q0", "edited", "first"]);
});

describe("two editors", () => {
  test("who change different cells at the same moment both keep their work", async () => {
    const { save, grid } = await givenEditor();
    const drafts = [typed("c0", { [Q]: "a" }), typed("c0", { expected: "b" }), typed("c1", { [Q]: "c" })];
    const results = await Promise.all(drafts.map((change) => save({ changed: [change] })));
    expect(results.map(({ version }) => version).sort()).toEqual([2, 3, 4]);
    expect(await grid()).toMatchObject([{ [Q]: "a", expected: "b" }, { [Q]: "c" }, { [Q]: "q2" }]);
  });

  test.each([
    ["both", { c0: "theirs", c1: "also mine", "c0-2": "mine" }],
    ["mine", { c0: "mine", c1: "also mine" }],
    ["theirs", { c0: "theirs", c1: "also mine" }],
  ])("who change one cell store nothing until the second keeps %s", async (choice, questions) => {
    const { save, grid } = await givenEditor(2);
    await save({ changed: [typed("c0", { [Q]: "theirs" })] });
    const changed = [typed("c0", { [Q]: "mine" }), typed("c1", { [Q]: "also mine" })];
    expect(await save({ changed })).toMatchObject({
      status: "conflict",
      conflicts: [{ caseId: "c0", columns: [{ column: Q, cells: [{ text: "theirs" }, { text: "mine" }] }] }],
    });
    expect((await grid())[1][Q]).toBe("q1");

    await save({ changed, resolved: { headVersion: 2, choices: [["c0", choice]] } });
    expect(Object.fromEntries((await grid()).map((row) => [row.id, row[Q]]))).toEqual(questions);
  });

  test("are asked again when the cell changes after their choice, or the case was archived", async () => {
    const { save } = await givenEditor();
    await save({ changed: [typed("c0", { [Q]: "theirs" })] });
    await save({ baseVersion: 2, changed: [typed("c0", { [Q]: "newer" })], archived: ["c1"] });
    const changed = [typed("c0", { [Q]: "mine" }), typed("c1", { [Q]: "mine" })];
    expect(await save({ changed, resolved: { headVersion: 2, choices: [["c0", "mine"]] } })).toMatchObject({
      conflicts: [{ caseId: "c0" }, { caseId: "c1", archivedBy: "them" }],
    });
  });

  test.each([
    ["mine", [undefined, undefined, undefined]],
    ["theirs", ["theirs", undefined, undefined]],
  ])("get a conflict when one removes a column that the other edited, and keep %s", async (choice, notes) => {
    const { save, grid } = await givenEditor();
    await save({ changed: ["c0", "c1"].map((id) => typed(id, { "input.note": "old" })) });
    await save({ baseVersion: 2, changed: [typed("c0", { "input.note": "theirs" })] });

    const draft = { baseVersion: 2, renames: [["input.note", null]] };
    expect(await save(draft)).toMatchObject({ conflicts: [{ caseId: "c0" }] });
    await save({ ...draft, resolved: { headVersion: 3, choices: [["c0", choice]] } });
    expect((await grid()).map((row) => row["input.note"])).toEqual(notes);
  });

  test("find an edit under the name that the other gave its column", async () => {
    const { save, grid } = await givenEditor(2);
    await save({ renames: [[Q, "input.prompt"]] });
    await save({ changed: [typed("c0", { [Q]: "edited" })] });
    expect(await grid()).toEqual([
      { id: "c0", "input.prompt": "edited", expected: "q0" },
      { id: "c1", "input.prompt": "q1", expected: "q1" },
    ]);
  });
});

test("any two versions can be compared, and restoring one adds a version", async () => {
  const { admin, datasetId, save, grid } = await givenEditor();
  await save({ changed: [typed("c0", { [Q]: "a" }), typed("c2", { [Q]: "b" })], archived: ["c1"] });
  await save({
    baseVersion: 2,
    changed: [typed("c2", { [Q]: "q2" })],
    added: [typed("n", { "input.x": "c" })],
  });

  const diff = async (from, to) =>
    (await diffVersions(admin, { datasetId, from, to })).rows.map(({ caseId, kind }) => `${caseId} ${kind}`);
  expect(await diff(1, 3)).toEqual(["c0 changed", "c1 archived", "n added"]);
  expect(await diff(3, 1)).toEqual(["c0 changed", "c1 added", "n archived"]);

  expect(await restoreVersion(admin, { datasetId, version: 1 })).toEqual({ version: 4, isNew: true });
  expect(await grid()).toEqual(await grid({ version: 1 }));
  expect(await diff(3, 4)).toEqual(await diff(3, 1));
  expect(await restoreVersion(admin, { datasetId, version: 1 })).toEqual({ version: 4, isNew: false });
});

test("an edit changes no earlier experiment, and a comparison across it lists the case as revised", async () => {
  const { admin, save, run } = await givenEditor();
  const earlier = await run();
  const state = () => Promise.all([earlier.run(), earlier.series(), earlier.attempts()]);
  const before = await state();

  await save({ changed: [typed("c0", { expected: "other" }), typed("c1", { "metadata.tag": "x" })] });
  expect(await state()).toEqual(before);

  const compare = async (plan) => compareTwo(admin, earlier, await run(plan));
  expect((await compare()).unmatched).toEqual({ revised: 1, onlyBaseline: 0, onlyCandidate: 0 });
  expect((await compare({ datasetVersion: 1 })).unmatched.revised).toBe(0);
});

test("a slice is a versioned list of cases, and a launch runs only those", async () => {
  const { admin, datasetId, grid, run } = await givenEditor(12);
  const slice = (cases) => saveSlice(admin, { datasetId, name: "Ones", cases });
  const filter = { by: "filter", conditions: [{ column: Q, operator: "contains", value: "Q1" }] };
  const { id: sliceId, ...first } = await slice(filter);
  expect([first, await slice(filter)]).toMatchObject([
    { version: 1, caseCount: 3 },
    { version: 1, isNew: false },
  ]);

  const experiment = await run({ sliceId });
  expect(await slice({ by: "hand", change: "remove", caseIds: ["c10"] })).toMatchObject({ version: 2 });
  expect((await grid({ sliceId })).map(({ id }) => id)).toEqual(["c1", "c11"]);
  expect((await experiment.attempts()).map((attempt) => attempt.case.caseId)).toEqual(["c1", "c10", "c11"]);
  await expect(slice({ by: "hand", caseIds: ["nope"] })).rejects.toThrow(/no case “nope”/);
});

test("pages of a filtered grid hold each match once", async () => {
  const { grid } = await givenEditor(450);
  const pages = await Promise.all(range(5).map((index) => grid({ search: "1", page: index + 1 })));
  expect(pages.flat().map(({ id }) => id)).toEqual(
    echoCases(450)
      .map(({ id }) => id)
      .filter((id) => id.includes("1")),
  );
});

test("adding an attempt to a dataset sets its expected answer, and overwrites no other case of that id", async () => {
  const { admin, settled, attempts } = await givenExperiment({ cases: echoCases(1) });
  const { dataset } = await settled();
  const add = async (datasetId) => {
    await addToDataset(admin, { from: { attemptId: (await attempts())[0].id }, datasetId, expected: "0070" });
    return gridOf(admin, { datasetId });
  };
  expect(await add(dataset.id)).toEqual([{ id: "c0", [Q]: "q0", expected: "0070" }]);
  expect(await add(await givenDataset(admin, [{ id: "c0", question: "other" }]))).toEqual([
    { id: "c0", [Q]: "other" },
    { id: expect.any(String), [Q]: "q0", expected: "0070" },
  ]);
});
