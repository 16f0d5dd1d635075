import { Check, TriangleAlert, X } from "lucide-react";
import { Badge } from "@/components/ui/badge";
import { passes, type Definition } from "@/lib/core/score/scores";
import type { Cell } from "@/lib/core/stats/cells";
import { formatNumber } from "@/lib/core/values/format";

const GAPS = { failed: "No output", errored: "Grading error" };

const ABSENCES = { missing: "No score", skipped: "Skipped" };

interface Props {
  cell: Cell;
  choice?: string | null;
  definition: Definition;
}

export function ScoreChip({ cell, choice, definition }: Props) {
  if (cell === "missing" || cell === "skipped")
    return <span className="text-xs whitespace-nowrap text-muted">{ABSENCES[cell]}</span>;
  if (Array.isArray(cell)) {
    return (
      <span className="inline-flex gap-1">
        {cell.map((rating, index) => (
          <ScoreChip key={index} cell={rating} definition={definition} />
        ))}
      </span>
    );
  }
  if (typeof cell !== "number") {
    return (
      <Badge tone="warn">
        <TriangleAlert /> {GAPS[cell]}
      </Badge>
    );
  }

  // Only a side-by-side series has a choice in which no option passes.
  if (definition.options?.every((option) => !option.passes)) {
    return (
      <Badge tone={cell ? "good" : "neutral"}>
        {choice === "Tie" ? choice : choice ? `${choice} preferred` : cell ? "Preferred" : "Not preferred"}
      </Badge>
    );
  }

  const passed = passes(cell, definition);
  if (passed === null) return <Badge className="text-ink">{formatNumber(cell)}</Badge>;
  return (
    <Badge tone={passed ? "good" : "bad"}>
      {passed ? <Check /> : <X />}
      <span className={definition.passAt === null && !choice ? undefined : "sr-only"}>
        {passed ? "Pass" : "Fail"}
      </span>
      {choice ?? (definition.passAt !== null && formatNumber(cell))}
    </Badge>
  );
}
