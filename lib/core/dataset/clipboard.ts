// Spreadsheets put tabs between cells, and quote a cell only where it could not be told from its neighbours.
// That is not CSV: a cell such as `"Hamlet" is a play` comes as it is.

import { withLineFeeds } from "../values/text";

const QUOTED = /"([^"]*(?:""[^"]*)*)"(?=[\t\n]|$)/y;

const PLAIN = /[^\t\n]*/y;

export function readClipboard(original: string): string[][] {
  const text = withLineFeeds(original).replace(/\n$/, "");
  const rows: string[][] = [];

  for (let at = 0; at <= text.length; at++) {
    if (at === 0 || text[at - 1] === "\n") rows.push([]);
    QUOTED.lastIndex = PLAIN.lastIndex = at;
    const [whole = "", inside = ""] = QUOTED.exec(text) ?? [];
    const isQuoted = /[\t\n"]/.test(inside);
    const cell = isQuoted ? whole : (PLAIN.exec(text)?.[0] ?? "");
    rows.at(-1)?.push(isQuoted ? inside.replaceAll('""', '"') : cell);
    at += cell.length;
  }
  return rows;
}

export function writeClipboard(rows: string[][]): string {
  const quoted = (text: string) => (/[\t\n\r]|^"/.test(text) ? `"${text.replaceAll('"', '""')}"` : text);
  return rows.map((cells) => cells.map(quoted).join("\t")).join("\n");
}
