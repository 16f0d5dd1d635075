import { escapeMarkdown } from "@/lib/core/compare/markdown";
import { gateOutcome, type GateCheck, type GateOutcome } from "@/lib/core/gate/check";
import { printable } from "@/lib/core/values/log-text";

const MARKS: Record<GateOutcome, string> = { holds: "ok  ", fails: "FAIL", undecided: "??  " };

export function checkLine({ outcome, sentence }: GateCheck): string {
  return `${MARKS[outcome]} ${printable(sentence)}`;
}

export const GATE_SENTENCES: Record<GateOutcome, string> = {
  holds: "The gate holds",
  fails: "The gate fails",
  undecided: "The evidence cannot decide the gate",
};

const WORDS: Record<GateOutcome, string> = { holds: "Holds", fails: "Fails", undecided: "Undecided" };

export function gateMarkdown(
  checks: GateCheck[],
  blocks: (string | undefined)[] = [],
  link?: string,
): string {
  const items = checks.map(({ outcome, sentence }) => `- **${WORDS[outcome]}:** ${escapeMarkdown(sentence)}`);
  const parts = [
    `## ${GATE_SENTENCES[gateOutcome(checks)]}`,
    items.join("\n"),
    ...blocks,
    link && `[Open the evidence](${link})`,
  ];
  return `${parts.flatMap((part) => part?.trim() || []).join("\n\n")}\n`;
}
