import { strToU8, zipSync } from "fflate";
import { fileOf } from "./files";

const MAIN = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"';

const RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";

const FIRST_CUSTOM_FORMAT = 164;

const each = (items, write) => items.map(write).join("");

/** Takes each sheet's rows by its name. A cell is a text, or a `value` with a `format`'s code or built-in id. */
export function workbookOf(sheets, { date1904 = "0" } = {}) {
  const formats = [0];
  const names = Object.keys(sheets);

  function cellOf(cell, column, row) {
    const place = `r="${String.fromCharCode(65 + column)}${row + 1}"`;
    if (typeof cell === "string") return `<c ${place} t="inlineStr"><is><t>${cell}</t></is></c>`;
    return `<c ${place} s="${formats.push(cell.format) - 1}"><v>${cell.value}</v></c>`;
  }
  const rowOf = (cells, row) =>
    `<row r="${row + 1}">${each(cells, (cell, at) => cellOf(cell, at, row))}</row>`;
  const parts = Object.fromEntries(
    names.map((name, index) => [
      `xl/worksheets/sheet${index}.xml`,
      `<worksheet ${MAIN}><sheetData>${each(sheets[name], rowOf)}</sheetData></worksheet>`,
    ]),
  );

  const idOf = (format, index) => (typeof format === "number" ? format : FIRST_CUSTOM_FORMAT + index);
  const codes = each(formats, (format, index) =>
    typeof format === "number"
      ? ""
      : `<numFmt numFmtId="${idOf(format, index)}" formatCode="${format.replaceAll('"', "&quot;")}"/>`,
  );
  const styles = each(formats, (format, index) => `<xf numFmtId="${idOf(format, index)}"/>`);
  parts["xl/styles.xml"] =
    `<styleSheet ${MAIN}><numFmts>${codes}</numFmts><cellXfs>${styles}</cellXfs></styleSheet>`;

  const listed = each(
    names,
    (name, index) => `<sheet name="${name}" sheetId="${index + 1}" r:id="s${index}"/>`,
  );
  parts["xl/workbook.xml"] =
    `<workbook ${MAIN} xmlns:r="${RELATIONS}"><workbookPr date1904="${date1904}"/><sheets>${listed}</sheets></workbook>`;

  const link = (id, type, target) =>
    `<Relationship Id="${id}" Type="${RELATIONS}/${type}" Target="${target}"/>`;
  const links = each(names, (_, index) => link(`s${index}`, "worksheet", `worksheets/sheet${index}.xml`));
  parts["xl/_rels/workbook.xml.rels"] =
    `<Relationships>${links}${link("t", "styles", "styles.xml")}</Relationships>`;

  const files = Object.entries(parts).map(([name, xml]) => [name, strToU8(xml)]);
  return fileOf("a.xlsx", zipSync(Object.fromEntries(files)));
}
