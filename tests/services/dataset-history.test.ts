// What was made on an older version of a dataset, and meets a newer one: drafts, slices and files.
import { describe, expect, test } from "vitest";
import { saveEdit } from "@/lib/services/datasets/edit/save-edit";
import { exportDataset } from "@/lib/services/datasets/export-dataset";
import { getDataset } from "@/lib/services/datasets/get-dataset";
import { previewImport } from "@/lib/services/datasets/preview-import";
import { renameDataset } from "@/lib/services/datasets/rename-dataset";
import { restoreVersion } from "@/lib/services/datasets/restore-version";
import { listSlices } from "@/lib/services/datasets/slices/list-slices";
import { saveSlice } from "@/lib/services/datasets/slices/save-slice";
import { casesIn, downloaded, fileOf, jsonLines } from "../support/files";
import { givenAdmin, givenDataset } from "../support/given";
import { gridOf, typed } from "../support/grid";

const [Q, TOPIC] = ["input.question", "input.topic"];

const CASES = [
  { id: "a", question: "A?", topic: "tax", expected: "1" },
  { id: "b", question: "B?", topic: "", expected: "2" },
  { id: "c", question: "C?", topic: "tax", expected: "3" },
];

async function givenSheet(cases = CASES) {
  const admin = await givenAdmin();
  const datasetId = await givenDataset(admin, cases);
  return {
    admin,
    datasetId,
    save: (baseVersion, draft) => saveEdit(admin, { datasetId, baseVersion, ...draft }),
    grid: (query) => gridOf(admin, { datasetId, ...query }),
    slice: (cases) => saveSlice(admin, { datasetId, name: "Some", cases }),
    slices: async () => (await listSlices(admin, { datasetId })).rows,
    importMore: (more) => givenDataset(admin, more, datasetId),
  };
}

describe("two editors of one column", () => {
  test.each([
    ["input.theirs", "input.mine", "mine", "input.mine"],
    ["input.theirs", "input.mine", "theirs", "input.theirs"],
    ["input.theirs", null, "mine", null],
    ["input.theirs", null, "theirs", "input.theirs"],
    [null, "input.mine", "theirs", null],
  ])("who make it %s and %s store nothing until the second keeps %s", async (theirs, mine, choice, kept) => {
    const { save, grid } = await givenSheet();
    await save(1, { renames: [[TOPIC, theirs]] });
    const before = await grid();

    const draft = { renames: [[TOPIC, mine]], changed: [typed("a", { expected: "mine" })] };
    expect(await save(1, draft)).toMatchObject({
      status: "conflict",
      columnConflicts: [{ column: TOPIC, theirs, mine }],
    });
    expect(await grid()).toEqual(before);

    await save(1, { ...draft, resolved: { headVersion: 2, choices: [], columns: [[TOPIC, choice]] } });
    expect((await grid())[0]).toEqual({
      id: "a",
      [Q]: "A?",
      expected: "mine",
      ...(kept && { [kept]: "tax" }),
    });
  });
});

test("a draft that arrives twice is stored once", async () => {
  const { save, grid } = await givenSheet();
  const draft = {
    added: [typed(undefined, { [Q]: "D?" })],
    renames: [
      [Q, TOPIC],
      [TOPIC, Q],
    ],
  };
  expect([await save(1, draft), await save(1, draft)]).toMatchObject([{ version: 2 }, { version: 2 }]);
  expect((await grid()).map((row) => row[TOPIC])).toEqual(["A?", "B?", "C?", "D?"]);
});

describe("a slice", () => {
  test.each([
    [{ operator: "equals", value: "tax" }, ["a", "c"]],
    [{ operator: "empty" }, ["b"]],
  ])("by %j follows its column through renames and a restore", async (condition, ids) => {
    const { admin, datasetId, save, grid, slice, slices } = await givenSheet();
    const { id: sliceId } = await slice({ by: "filter", conditions: [{ column: TOPIC, ...condition }] });
    async function expectRefreshedBy(column) {
      expect((await slices())[0].filter.conditions).toMatchObject([{ column }]);
      await slice({ by: "refresh" });
      expect((await grid({ sliceId })).map(({ id }) => id)).toEqual(ids);
    }

    await save(1, { renames: [[TOPIC, "input.area"]] });
    await save(2, { renames: [["input.area", "metadata.field"]] });
    await expectRefreshedBy("metadata.field");
    await restoreVersion(admin, { datasetId, version: 1 });
    await expectRefreshedBy(TOPIC);

    await save(4, { renames: [[TOPIC, null]] });
    await expect(slice({ by: "refresh" })).rejects.toThrow(/no column “topic”/);
  });

  test("is not refreshed once its cases are picked by hand", async () => {
    const { slice } = await givenSheet();
    await slice({ by: "filter", search: "tax" });
    await slice({ by: "hand", change: "add", caseIds: ["b"] });
    await expect(slice({ by: "refresh" })).rejects.toThrow(/picked by hand/);
  });

  test("counts and exports the cases that the version has", async () => {
    const { admin, datasetId, save, slice, slices } = await givenSheet();
    const { id: sliceId } = await slice({ by: "hand", caseIds: ["a", "c"] });
    await save(1, { archived: ["a"] });
    expect(await slices()).toMatchObject([{ caseCount: 1 }]);

    const idsIn = async (version) => {
      const file = await downloaded(
        await exportDataset(admin, { datasetId, sliceId, version, format: "csv" }),
      );
      return (await casesIn(file)).map(({ id }) => id);
    };
    expect([await idsIn(1), await idsIn(2)]).toEqual([["a", "c"], ["c"]]);
    expect(await slice({ by: "hand", change: "add", caseIds: ["b"] })).toMatchObject({ caseCount: 2 });
  });
});

describe("importing more", () => {
  const withoutIds = (...questions) => questions.map((question) => ({ question, expected: "x" }));

  test("puts a column under its new name, and says so", async () => {
    const { admin, datasetId, save, grid, importMore } = await givenSheet();
    await save(1, {
      renames: [
        [Q, "input.prompt"],
        [TOPIC, "metadata.area"],
      ],
    });
    const more = [
      { ...CASES[0], question: "New A?" },
      { id: "d", question: "D?", topic: "law" },
    ];
    const { notes } = await previewImport(admin, { datasetId, file: fileOf("a.jsonl", jsonLines(more)) });
    expect(notes).toContain("The column “question” goes into “prompt”, its name now.");

    await importMore(more);
    const rows = await grid();
    expect([rows[0], rows[3]]).toEqual([
      { id: "a", "input.prompt": "New A?", "metadata.area": "tax", expected: "1" },
      { id: "d", "input.prompt": "D?", "metadata.area": "law" },
    ]);
  });

  test.each(["question", "prompt"])("knows cases without ids after a rename, under %s", async (name) => {
    const { save, grid, importMore } = await givenSheet(withoutIds("A?", "A?", "B?"));
    await save(1, { renames: [[Q, "input.prompt"]] });
    const before = await grid();
    await importMore(["A?", "A?", "B?"].map((text) => ({ [name]: text, expected: "x" })));
    expect(await grid()).toEqual(before);
  });

  test("finds the case whose typo was corrected in the sheet and in the file", async () => {
    const { save, grid, importMore } = await givenSheet(withoutIds("Teh?", "B?"));
    const [{ id }, other] = await grid();
    await save(1, { changed: [typed(id, { [Q]: "The?" })] });

    await importMore([{ question: "The?", expected: "new" }, ...withoutIds("B?")]);
    expect(await grid()).toEqual([{ id, [Q]: "The?", expected: "new" }, other]);

    for (const _ of [1, 2]) await importMore(withoutIds("Teh?", "The?"));
    expect((await grid()).map((row) => row[Q])).toEqual(["The?", "B?", "Teh?"]);
  });
});

test("a restore from a page that lacks the latest version is refused", async () => {
  const { admin, datasetId, save } = await givenSheet();
  await save(1, { archived: ["a"] });
  await save(2, { archived: ["b"] });
  const restore = (basedOn) => restoreVersion(admin, { datasetId, version: 1, basedOn });
  await expect(restore("2")).rejects.toThrow(/Version 3 was saved meanwhile/);
  expect([await restore("3"), await restore("3")]).toMatchObject([{ version: 4 }, { isNew: false }]);
});

test("a dataset is renamed, but not to a name in use or from an older name", async () => {
  const { admin, datasetId } = await givenSheet();
  const nameOf = async (datasetId) => (await getDataset(admin, { datasetId })).name;
  const [first, taken] = [await nameOf(datasetId), await nameOf(await givenDataset(admin, CASES))];

  await renameDataset(admin, { datasetId, name: "Theirs", basedOn: first });
  await expect(renameDataset(admin, { datasetId, name: "Mine", basedOn: first })).rejects.toThrow(
    /to “Theirs”/,
  );
  await expect(renameDataset(admin, { datasetId, name: taken })).rejects.toThrow(/Another dataset/);
  expect(await nameOf(datasetId)).toBe("Theirs");
});

test("an emptied row is archived, and a refused one is named by what was typed", async () => {
  const { save, grid } = await givenSheet();
  const added = [typed(undefined, { [Q]: "Fine?" }), typed(undefined, { expected: "Only an answer" })];
  await expect(save(1, { added })).rejects.toMatchObject({
    message: expect.stringContaining("“Only an answer” has no input"),
    field: "added.1",
  });

  const turns = JSON.stringify(["Hi", { role: "assistant", content: "Hello" }]);
  await expect(
    save(1, { added: [{ cells: [["input.turns", { text: turns, isJson: true }]] }] }),
  ).rejects.toThrow(/“User: Hi · Agent: Hello” cannot be run/);

  await save(1, { changed: [typed("b", { [Q]: null, [TOPIC]: null, expected: null })] });
  expect((await grid()).map(({ id }) => id)).toEqual(["a", "c"]);
});
