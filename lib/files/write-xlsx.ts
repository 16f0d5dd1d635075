// One sheet, zipped as its rows arrive. The libraries that write workbooks keep every row in memory first.
import { strToU8, Zip, ZipDeflate } from "fflate";
import { asText, type Json } from "@/lib/core/values/json";

export const MAX_CELL_LENGTH = 32_767;

const CUT = "… [cut here: a cell holds no more; CSV and JSON exports are whole]";

const MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main";
const RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
const TYPES = "application/vnd.openxmlformats-officedocument.spreadsheetml";
const HEAD = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n';

const relations = (...links: [type: string, target: string][]) =>
  `<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">${links
    .map(
      ([type, target], index) =>
        `<Relationship Id="rId${index + 1}" Type="${RELATIONS}/${type}" Target="${target}"/>`,
    )
    .join("")}</Relationships>`;

const PARTS = {
  "[Content_Types].xml": `<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">
    <Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>
    <Override PartName="/xl/workbook.xml" ContentType="${TYPES}.sheet.main+xml"/>
    <Override PartName="/xl/styles.xml" ContentType="${TYPES}.styles+xml"/>
    <Override PartName="/xl/worksheets/sheet1.xml" ContentType="${TYPES}.worksheet+xml"/></Types>`,
  "_rels/.rels": relations(["officeDocument", "xl/workbook.xml"]),
  "xl/_rels/workbook.xml.rels": relations(["worksheet", "worksheets/sheet1.xml"], ["styles", "styles.xml"]),
  "xl/workbook.xml": `<workbook xmlns="${MAIN}" xmlns:r="${RELATIONS}">
    <sheets><sheet name="Assay" sheetId="1" r:id="rId1"/></sheets></workbook>`,
  // Style 1 has the Text format, so that a cell such as 007 or =A1 stays text when it is edited. Style 2 is bold.
  "xl/styles.xml": `<styleSheet xmlns="${MAIN}">
    <fonts count="2"><font><sz val="11"/><name val="Calibri"/></font><font><b/><sz val="11"/><name val="Calibri"/></font></fonts>
    <fills count="2"><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>
    <borders count="1"><border/></borders>
    <cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>
    <cellXfs count="3"><xf numFmtId="0" xfId="0"/><xf numFmtId="49" xfId="0" applyNumberFormat="1"/>
    <xf numFmtId="49" fontId="1" xfId="0" applyNumberFormat="1" applyFont="1"/></cellXfs>
    <cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>`,
};

const SHEET_START = `<worksheet xmlns="${MAIN}"><sheetViews><sheetView workbookViewId="0">
  <pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews>
  <sheetFormatPr defaultColWidth="28" defaultRowHeight="15"/><sheetData>`;

/** XML has no way to write most control characters, so a workbook has one of its own: _x0000_. */
function escape(text: string): string {
  const hex = (character: string) => character.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0");
  return text
    .replace(/_(?=x[\da-f]{4})|[^\P{Cc}\t\n]|\p{Cs}|[\ufffe\uffff]/giu, (character) => `_x${hex(character)}_`)
    .replace(/[&<>]/g, (character) => `&#${character.charCodeAt(0)};`);
}

function columnLetters(index: number): string {
  return (
    (index >= 26 ? columnLetters(Math.floor(index / 26) - 1) : "") + String.fromCharCode(65 + (index % 26))
  );
}

function cellXml(value: Json | undefined, column: number, row: number): string {
  const at = `r="${columnLetters(column)}${row}"`;
  if (value === undefined || value === "") return `<c ${at} s="1"/>`;
  if (typeof value === "boolean") return `<c ${at} t="b"><v>${Number(value)}</v></c>`;
  // Excel would round a number of more than 15 digits.
  if (typeof value === "number" && Math.abs(value) < 1e15) return `<c ${at}><v>${value}</v></c>`;

  const whole = asText(value);
  const text = whole.length > MAX_CELL_LENGTH ? whole.slice(0, MAX_CELL_LENGTH - CUT.length) + CUT : whole;
  return `<c ${at} s="${row === 1 ? 2 : 1}" t="inlineStr"><is><t xml:space="preserve">${escape(text)}</t></is></c>`;
}

export async function* writeXlsx(
  columns: string[],
  batches: AsyncIterable<(Json | undefined)[][]>,
): AsyncGenerator<Uint8Array> {
  const ready: Uint8Array[] = [];
  const zip = new Zip((error, chunk) => {
    if (error) throw error;
    ready.push(chunk);
  });
  function add(name: string, xml: string, isWhole: boolean): ZipDeflate {
    const file = new ZipDeflate(name);
    zip.add(file);
    file.push(strToU8(HEAD + xml), isWhole);
    return file;
  }
  for (const [name, xml] of Object.entries(PARTS)) add(name, xml, true);

  let count = 0;
  const rowXml = (cells: (Json | undefined)[]) =>
    `<row r="${++count}">${cells.map((cell, index) => cellXml(cell, index, count)).join("")}</row>`;
  const sheet = add("xl/worksheets/sheet1.xml", SHEET_START + rowXml(columns), false);

  for await (const rows of batches) {
    sheet.push(strToU8(rows.map(rowXml).join("")));
    yield* ready.splice(0);
  }
  sheet.push(strToU8("</sheetData></worksheet>"), true);
  zip.end();
  yield* ready;
}
