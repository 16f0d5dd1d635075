import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";
import { expect, test } from "vitest";
import { writeTable } from "@/lib/files/write-table";
import { casesIn, downloaded, fileOf } from "../support/files";

const text = (at, value) => `<c r="${at}" t="inlineStr"><is><t>${value}</t></is></c>`;
const row = (number, ...cells) => `<row r="${number}">${cells.join("")}</row>`;
const header = (number) => row(number, text(`A${number}`, "id"), text(`B${number}`, "question"));

const sheetOf = (rows, after = "") =>
  strToU8(
    `<worksheet xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"><sheetData>${rows}</sheetData>${after}</worksheet>`,
  );

const PARTS = unzipSync((await downloaded(writeTable("a", "xlsx", [], []))).bytes);

const changed = (name, from, to) => ({ [name]: strToU8(strFromU8(PARTS[name]).replace(from, to)) });

const read = (rows, parts) =>
  casesIn(
    fileOf(
      "a.xlsx",
      zipSync({ ...PARTS, "xl/worksheets/sheet1.xml": sheetOf(rows), ...parts }, { level: 1 }),
    ),
  );

const ERROR = '<c r="B2" t="e"><v>#N/A</v></c>';

test.each([
  ['state="hidden"', header(1) + row(2, text("A2", "stale"), text("B2", "q"))],
  ["", row(1, text("A1", "Scratch")) + row(2, ERROR)],
])("an earlier sheet %s does not get in the way of the cases", async (state, rows) => {
  const cases = await read(header(1) + row(2, text("A2", "a"), text("B2", "q")), {
    ...changed(
      "xl/workbook.xml",
      "<sheets>",
      `<sheets><sheet name="Old > new" sheetId="2" ${state} r:id="rId9"/>`,
    ),
    ...changed(
      "xl/_rels/workbook.xml.rels",
      /<Relationship Id="rId1"(.*?)sheet1(.*?>)/,
      '$&<Relationship Id="rId9"$1sheet2$2',
    ),
    "xl/worksheets/sheet2.xml": sheetOf(rows),
  });
  expect(cases).toMatchObject([{ id: "a" }]);
});

test("a cell that is merged down is each row's value, and a duration keeps its hours", async () => {
  const rows =
    header(1) + row(2, text("A2", "a"), '<c r="B2" s="1"><v>1.5</v></c>') + row(3, text("A3", "b"));
  const cases = await read("", {
    ...changed("xl/styles.xml", 'numFmtId="49"', 'numFmtId="46"'),
    "xl/worksheets/sheet1.xml": sheetOf(rows, '<mergeCells><mergeCell ref="B2:B3"/></mergeCells>'),
  });
  expect(cases.map(({ input }) => input.question)).toEqual(["36:00:00", "36:00:00"]);
});

test.each([
  ['<c r="B4"><v>0.30000000000000004</v></c>', "0.3"],
  ['<c r="B4" t="b"><v>0</v></c>', "FALSE"],
  ['<c r="B4"><f>1+1</f><v>2</v></c>', "2"],
  [text("B4", "two_x000D_\nlines"), "two\nlines"],
])("under a title, the cell %s reads as it is shown", async (cell, question) => {
  const rows =
    row(1, text("A1", "Drinks")) +
    header(3) +
    row(4, '<c r="A4"><v>7</v></c>', cell) +
    row(1_048_576, '<c r="XFD1048576" s="1"/>');
  expect(await read(rows)).toMatchObject([{ id: "7", input: { question } }]);
});

test.each([
  [row(2, text("A2", "a"), ERROR), /sheet “Assay”, cell B2 holds an error/],
  [row(2, text("A2", "a"), '<c r="B2"><f>1+1</f></c>'), /never worked out/],
  [row(1_000_000, text("XFD1000000", "stray")), /spans more than 10,000,000 cells/],
])("a workbook with %s is refused", async (rows, cause) => {
  await expect(read(header(1) + rows)).rejects.toThrow(cause);
});

test("a workbook that unpacks past the limit is refused, and so is a file that is none", async () => {
  await expect(read(header(1), { "xl/big.xml": new Uint8Array(128 * 2 ** 20) })).rejects.toThrow(
    /more than 128 MiB/,
  );
  await expect(casesIn(fileOf("a.xlsx", "id,question\n1,q"))).rejects.toThrow(/not an XLSX workbook/);
});
