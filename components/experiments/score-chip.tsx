import { Check, TriangleAlert, X } from "lucide-react";
import { formatNumber } from "@/lib/core/format";
import { passes, type Definition } from "@/lib/core/scores";
import type { Cell } from "@/lib/core/stats/cells";
import { Badge } from "../ui/badge";

const GAPS = { failed: "No output", errored: "Grading error" };

const ABSENCES = { missing: "No score", skipped: "Skipped" };

export function ScoreChip({ cell, definition }: { cell: Cell; definition: Definition }) {
  if (cell === "missing" || cell === "skipped")
    return <span className="text-xs whitespace-nowrap text-muted">{ABSENCES[cell]}</span>;
  if (typeof cell !== "number") {
    return (
      <Badge tone="warn">
        <TriangleAlert /> {GAPS[cell]}
      </Badge>
    );
  }

  const passed = passes(cell, definition);
  if (passed === null) return <Badge className="text-ink">{formatNumber(cell)}</Badge>;
  return (
    <Badge tone={passed ? "good" : "bad"}>
      {passed ? <Check /> : <X />}
      <span className={definition.type === "boolean" ? undefined : "sr-only"}>
        {passed ? "Pass" : "Fail"}
      </span>
      {definition.type !== "boolean" && formatNumber(cell)}
    </Badge>
  );
}
