import type { GateCheck, GateOutcome } from "@/lib/core/gate/check";

/** Users' text on one line. Its control characters, and those that turn text round, must not reach the terminal. */
export function printable(text: string): string {
  return text.replace(/[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu, " ");
}

/** The process exits when a command returns, so a slow reader must have been given everything by then. */
export function print(text: string): Promise<void> {
  return new Promise((resolve) => process.stdout.write(`${text}\n`, () => resolve()));
}

/** For what goes beside the result: progress, notes and warnings. */
export function note(text: string): void {
  console.error(printable(text));
}

const MARKS: Record<GateOutcome, string> = { holds: "ok  ", fails: "FAIL", undecided: "??  " };

export function checkLine({ outcome, sentence }: GateCheck): string {
  return `${MARKS[outcome]} ${printable(sentence)}`;
}

export const GATE_SENTENCES: Record<GateOutcome, string> = {
  holds: "The gate holds",
  fails: "The gate fails",
  undecided: "The evidence cannot decide the gate",
};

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
