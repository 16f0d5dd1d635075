// All that the command line prints goes through `write`, so that no text of a user's can act as a command.
import { printable, printableJson, withoutCommands } from "@/lib/core/values/log-text";

export { printable };

// eslint-disable-next-line no-control-regex -- a colour starts with the escape character
const COLOUR = /(\x1b\[\d+m)/;

/** Keeps line feeds and, on a terminal, colours. To keep a user's text on one line, give it to `printable` first. */
export function write(name: "stdout" | "stderr", text: string): Promise<void> {
  const stream = process[name];
  const lines = text.split("\n").map((line) => {
    const parts = stream.isTTY ? line.split(COLOUR) : [line];
    return withoutCommands(parts.map((part, index) => (index % 2 === 1 ? part : printable(part))).join(""));
  });
  return new Promise((resolve) => stream.write(lines.join("\n"), () => resolve()));
}

/** Resolves once the text is flushed, since the process exits when a command returns. */
export function print(text: string): Promise<void> {
  return write("stdout", `${text}\n`);
}

/** Prints JSON for a program, escaped so that every character reads back the same. */
export function printJson(json: string): Promise<void> {
  return print(printableJson(json));
}

/** Prints progress, notes and warnings to standard error. */
export function note(text: string): void {
  void write("stderr", `${printable(text)}\n`);
}

export function aligned(rows: string[][]): string[] {
  const cells = rows.map((row) => row.map(printable));
  const widthOf = (column: number) => Math.max(...cells.map((row) => row[column]?.length ?? 0));
  return cells.map((row) =>
    row
      .map((cell, column) => cell.padEnd(widthOf(column)))
      .join("  ")
      .trimEnd(),
  );
}
