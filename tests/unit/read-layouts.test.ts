import fc from "fast-check";
import Papa from "papaparse";
import { describe, expect, test } from "vitest";
import { casesFromTable } from "@/lib/files/cases";
import { resolveMapping } from "@/lib/files/mapping";
import { readTable } from "@/lib/files/read-table";
import { casesIn, fileOf, recordsIn } from "../support/files";
import { SEEDED } from "../support/random";
import { workbookOf } from "../support/workbook";

const read = (text) => casesIn(fileOf("a.csv", text));

async function notesOn(text) {
  const table = await readTable(fileOf("a.csv", text));
  return casesFromTable(table, resolveMapping(table)).notes;
}

describe("the expected answer", () => {
  test.each([
    "input,target",
    "inputs,targets",
    "question,correct_answer",
    "question,Best Answer",
    "question,gold",
    "question,Expected Result",
    "question,answers",
    "instruction,output",
    "inputs,outputs",
    "prompt,canonical_solution",
  ])("is the second of %s", async (header) => {
    const [{ input, expected }] = await read(`${header}\nq,a`);
    expect([Object.values(input), expected]).toEqual([["q"], "a"]);
  });

  test("is not a target with no input beside it", async () => {
    expect(await read("text,target,expected\nHi,French,Salut")).toMatchObject([
      { input: { target: "French" } },
    ]);
  });

  test("is not the choices beside it", async () => {
    expect(await read("question,answers,answer\nq,a or b,a")).toMatchObject([
      { input: { answers: "a or b" }, expected: "a" },
    ]);
  });

  test("is not given away by the columns beside it", async () => {
    const [{ input, expected }] = await read(
      "Question,Correct Answers,Best Answer,Incorrect Answers\nq,a; b,a,c",
    );
    expect([input, expected]).toEqual([{ Question: "q" }, "a"]);
  });
});

describe("a missing header", () => {
  test.each([
    "Which is a fish?,1,2,3,4,B\nWhich is a bird?,5,6,7,8,A",
    "Which is a fish?,cod,cod\nWhich is a bird?,tit,tit",
    "Where is Oslo?;Norway\nName the capital of Peru.;Lima",
    "Where is Oslo?\nWhere is Lima?",
    "great film,positive\nawful,negative\nloved it,positive",
    "2+2,4\n3+3,6",
    "7,Oslo\n9,Lima",
    "ice is cold,yes\nfire is cold,no",
    "東京はどこですか？,日本\n北京はどこですか？,中国",
  ])("is noticed in %j", async (text) => {
    await expect(read(text)).rejects.toThrow(/no header: line 1 .*`columns: \{header: false\}`/);
  });

  test.each([
    "q,a\nWhere is Oslo?,Norway",
    "Frage,Antwort\nWo ist Oslo?,Norwegen",
    "country,2023,2024\nNorway,5,6",
    "item,1,2,3\nTea,5,6,7",
    "0,1\nWhere is Oslo?,Norway",
    "Timestamp,What went wrong?\n2025-01-02,It was slow.",
    "Customer,What went wrong?,Would you come back?\nAda,It was slow.,no\nBo,It broke.,no\nCy,Not much.,yes",
    "Item no.,Ok?\n17,yes",
    "question,What should we say?\nWhere is Oslo?,It is in Norway.",
    "Stadt,Land\nOslo,Norwegen\nStadt,Land\nLima,Peru",
  ])("is not seen in %j", async (text) => {
    expect(await read(text)).toHaveLength(text.split("\n").length - 1);
  });

  test("is noticed in a workbook", async () => {
    const file = workbookOf({ Sums: [["Where is Oslo?"], ["Where is Lima?"]] });
    await expect(casesIn(file)).rejects.toThrow(/no header: row 1/);
  });
});

describe("a chosen layout", () => {
  const records = (text, layout) => recordsIn({ ...fileOf("a.csv", text), layout });

  test("with no header, every row of any table is kept", async () => {
    const cell = fc.string({ unit: fc.constantFrom(..."ab 1?é\n"), minLength: 1 }).map((text) => `x${text}`);
    const rows = fc.array(fc.tuple(cell, cell, cell), { minLength: 1, maxLength: 6 });
    await fc.assert(
      fc.asyncProperty(rows, fc.constantFrom(",", ";", "\t", "|"), async (table, delimiter) => {
        expect(await records(Papa.unparse(table, { delimiter }), { header: false })).toEqual(
          table.map(([column1, column2, column3]) => ({ column1, column2, column3 })),
        );
      }),
      SEEDED,
    );
  });

  test("with no header, a comma in one sentence makes no column", async () => {
    expect(await records("Tea, or coffee?\nWhere?\nWhen?", { header: false })).toEqual(
      ["Tea, or coffee?", "Where?", "When?"].map((column1) => ({ column1 })),
    );
  });

  test("a row is the header, however it looks", async () => {
    expect(await records("Is it so?\nIs it not?", { header: true })).toEqual([{ "Is it so?": "Is it not?" }]);
    expect(await records("By,Ada\nOn,Monday\nq;a\n1;2", { header: 3 })).toEqual([{ q: "1", a: "2" }]);
  });

  test("a sheet is read in place of the first", async () => {
    const file = workbookOf({ Old: [["question"], ["a"]], New: [["question"], ["b"]] });
    expect(await recordsIn({ ...file, layout: { sheet: "New" } })).toEqual([{ question: "b" }]);
    await expect(recordsIn({ ...file, layout: { sheet: "Next" } })).rejects.toThrow(/It has “Old” and “New”/);
  });

  test.each([
    ["a.csv", { header: 9 }, /nothing on line 9/],
    ["a.csv", { sheet: "A" }, /Only an XLSX file has sheets/],
    ["a.jsonl", { header: false }, /Only a CSV, TSV or XLSX file has a header row/],
  ])("%s cannot take %j", async (name, layout, cause) => {
    await expect(recordsIn({ ...fileOf(name, '{"q": 1}'), layout })).rejects.toThrow(cause);
  });
});

test("rows that repeat an input are cases of their own, with a note", async () => {
  const text = "question,answer\nTea?,yes\nCake?,no\nTea?,yes\nTea?,no";
  const ids = (await read(text)).map(({ id }) => id);

  expect(ids).toEqual([ids[0], ids[1], `${ids[0]}-2`, `${ids[0]}-3`]);
  expect(await notesOn(text)).toEqual([
    expect.stringMatching(/line 4 repeats the one on line 2, with 1 more/),
  ]);
});

test.each([
  ",question\n0,Tea?\n1,Cake?",
  '"","question"\n"1","Tea?"\n"2","Cake?"',
  ",Unnamed: 0,question\n0,7,Tea?\n1,3,Cake?",
])("the row numbers in %j are left out", async (text) => {
  expect((await read(text)).map(({ input }) => input)).toEqual([{ question: "Tea?" }, { question: "Cake?" }]);
});

test("an index beside one column with an unknown name leaves that the header", async () => {
  expect(await read(",Frage\n0,Tee?")).toMatchObject([{ input: { Frage: "Tee?" } }]);
});

test.each([
  ["Total,,5", true],
  [",Grand total:,5.00", true],
  [",,5", true],
  ["Alles,,5", true],
  ["c,Total?,5", false],
  ["total,What is it?,5", false],
])("the last row %j is named as a total: %s", async (row, isTotal) => {
  expect(await notesOn(`id,question,price\na,Tea?,2\nb,Cake?,3\n${row}`)).toEqual(
    isTotal ? [expect.stringMatching(/on line 4 looks like a total/)] : [],
  );
});

test("a row of units under the header is named", async () => {
  expect(await notesOn("id,question,price\n,,$\na,Tea?,2")).toEqual([
    expect.stringMatching(/line 2 looks like a row of units/),
  ]);
});

test.each([
  [9.5 / 24, "h:mm", "1", "09:30:00"],
  [9.5 / 24, 21, "true", "09:30:00"],
  [9.5 / 24, "h:mm AM/PM", "0", "09:30:00"],
  [1.5, "[h]:mm", "1", "36:00:00"],
  [121, "yyyy-mm-dd", "1", "1904-05-01"],
  [44_285, "yyyy-mm-dd", "true", "2025-03-31"],
  [122, "yyyy-mm-dd", "0", "1900-05-01"],
  [1234, "00000", "0", "01234"],
  [12_345_678, "000\\-00\\-0000", "0", "012-34-5678"],
  [7, '"A-"000', "0", "A-007"],
  [5, '0 "kg";-0 "kg"', "0", "5"],
  [0.5, "0.00%", "0", "0.5"],
])("a workbook's %d, formatted as %s with date1904=%s, is %s", async (value, format, date1904, question) => {
  const file = workbookOf({ A: [["question"], [{ value, format }]] }, { date1904 });
  expect(await recordsIn(file)).toEqual([{ question }]);
});

test("a first row that is phrased like those below it is no header", async () => {
  await expect(read("I love it,positive\nI hate it,negative\nAwful,negative")).rejects.toThrow(/header/);
});
