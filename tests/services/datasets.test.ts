import { expect, test } from "vitest";
import { runtime } from "@/lib/platform/runtime";
import { archiveDataset } from "@/lib/services/archive/archive";
import { getDataset } from "@/lib/services/datasets/get-dataset";
import { importCases } from "@/lib/services/datasets/import-cases";
import { listCases } from "@/lib/services/datasets/list-cases";
import { listDatasets } from "@/lib/services/datasets/list-datasets";
import { previewImport } from "@/lib/services/datasets/preview-import";
import { echoCases, fileOf, jsonLines, range } from "../support/files";
import { givenAdmin, givenDataset } from "../support/given";
import { gridOf } from "../support/grid";

const fileWith = (cases) => fileOf("cases.jsonl", jsonLines(cases));

const inputs = async (admin, query) => (await gridOf(admin, query)).map((row) => Object.values(row)[1]);

test("an import merges by id into a new version, and the old one stays readable", async () => {
  const admin = await givenAdmin();
  const datasetId = await givenDataset(admin, echoCases(3));
  const [first, second] = echoCases(2);
  const file = fileWith([{ id: "new", topic: "added" }, { ...second, question: "changed" }, first]);

  const counts = { added: 1, changed: 1, unchanged: 1 };
  expect((await previewImport(admin, { file, datasetId })).counts).toEqual(counts);
  expect(await importCases(admin, { file, datasetId })).toEqual({ datasetId, version: 2, ...counts });

  expect(await inputs(admin, { datasetId })).toEqual(["q0", "changed", "q2", "added"]);
  expect(await inputs(admin, { datasetId, version: 1 })).toEqual(["q0", "q1", "q2"]);
  expect(await listCases(admin, { datasetId, version: 2 })).toMatchObject({
    total: 4,
    columns: ["input.question", "input.topic", "expected"],
  });
  expect(await runtime().db.caseRevision.count({ where: { datasetId } })).toBe(5);
});

test("the same cases in another order and format make no version, and new metadata does", async () => {
  const admin = await givenAdmin();
  const datasetId = await givenDataset(admin, echoCases(2));
  expect(
    await importCases(admin, {
      datasetId,
      file: fileOf("a.csv", "expected;id;question\nq1;c1;q1\nq0;c0;q0"),
    }),
  ).toMatchObject({ version: 1, unchanged: 2 });
  expect(
    await importCases(admin, { datasetId, file: fileWith([{ ...echoCases(1)[0], tags: ["x"] }]) }),
  ).toMatchObject({ version: 2, changed: 1 });
});

test("a refused import stores nothing", async () => {
  const admin = await givenAdmin();
  await expect(
    importCases(admin, {
      name: "Bad",
      file: fileWith([...echoCases(2500), { id: "c0", question: "again" }]),
    }),
  ).rejects.toThrow("“c0”");
  expect((await listDatasets(admin, {})).total).toBe(0);
});

test("what an interrupted import staged is never seen", async () => {
  const admin = await givenAdmin();
  const datasetId = await givenDataset(admin, echoCases(2));
  await givenDataset(
    admin,
    [
      { id: "c0", question: "staged" },
      { id: "x", question: "staged" },
    ],
    datasetId,
  );
  await runtime().db.datasetVersion.deleteMany({ where: { datasetId, version: 2 } });
  await runtime().db.dataset.update({
    where: { id: datasetId },
    data: { version: 1, stagingKey: datasetId },
  });

  expect(await inputs(admin, { datasetId })).toEqual(["q0", "q1"]);
  await expect(listCases(admin, { datasetId, version: 2 })).rejects.toMatchObject({ code: "not_found" });
  await givenDataset(admin, [{ id: "y", question: "real" }], datasetId);
  expect(await inputs(admin, { datasetId })).toEqual(["q0", "q1", "real"]);
});

test("of imports at the same moment, each is stored whole or refused whole", async () => {
  const admin = await givenAdmin();
  const datasetId = await givenDataset(admin, echoCases(1));
  const results = await Promise.allSettled(
    ["x", "y", "z"].map((prefix) =>
      givenDataset(
        admin,
        range(2200).map((n) => ({ id: prefix + n, question: prefix })),
        datasetId,
      ),
    ),
  );

  const refused = results.filter(({ status }) => status === "rejected");
  expect(refused.length).toBeLessThan(3);
  for (const { reason } of refused) expect(reason.code).toBe("revision_conflict");
  const { version } = await getDataset(admin, { datasetId });
  expect((await listCases(admin, { datasetId, version })).total).toBe(1 + 2200 * (3 - refused.length));
});

test.each(["100%", "a_b", '"quoted"', "back\\slash", "ÉCOLE", "'; DROP TABLE"])(
  "a search for %s finds that text and no other",
  async (search) => {
    const admin = await givenAdmin();
    const questions = ["1000", "axb", "quoted", "backslash", `has ${search.toLowerCase()} in it`];
    const datasetId = await givenDataset(
      admin,
      questions.map((question) => ({ question })),
    );
    expect(await inputs(admin, { datasetId, search })).toEqual([questions.at(-1)]);
  },
);

test("rows that share a timestamp are neither repeated nor skipped by paging", async () => {
  const admin = await givenAdmin();
  const createdAt = new Date();
  await runtime().db.dataset.createMany({
    data: range(120).map((n) => ({ teamId: admin.teamId, name: `d${n}`, createdAt })),
  });

  const pages = await Promise.all([1, 2, 3].map((page) => listDatasets(admin, { page })));
  expect(new Set(pages.flatMap(({ rows }) => rows.map(({ name }) => name))).size).toBe(120);
  expect(pages[0].rows[0].changedAt).toEqual(createdAt);
});

test("a name is taken once, and an archive can be undone", async () => {
  const admin = await givenAdmin();
  const { datasetId: id } = await importCases(admin, { name: "Mine", file: fileWith(echoCases(1)) });
  await expect(importCases(admin, { name: "Mine", file: fileWith(echoCases(2)) })).rejects.toMatchObject({
    code: "resource_conflict",
    field: "name",
  });

  const totals = () =>
    Promise.all([false, true].map(async (archived) => (await listDatasets(admin, { archived })).total));
  await archiveDataset(admin, { id, archived: true });
  expect(await totals()).toEqual([0, 1]);
  await archiveDataset(admin, { id, archived: false });
  expect(await totals()).toEqual([1, 0]);
});

test("importing more remembers how the columns were used", async () => {
  const admin = await givenAdmin();
  const mapping = [
    ["Ticket", "id"],
    ["Right answer", "expected"],
  ];
  const { datasetId } = await importCases(admin, {
    name: "Sums",
    mapping,
    file: fileOf("a.csv", "Ticket,Sum,Right answer\nt1,1+1,2"),
  });

  const file = fileOf("a.csv", "Ticket,Sum,Right answer\nt1,1+1,2\nt2,2+2,4");
  expect((await previewImport(admin, { datasetId, file })).counts).toEqual({
    added: 1,
    changed: 0,
    unchanged: 1,
  });
  await importCases(admin, { datasetId, file });
  expect(await inputs(admin, { datasetId })).toEqual(["1+1", "2+2"]);
});
