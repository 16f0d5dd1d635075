import { ArrowDown, ArrowUp, Shuffle, type LucideIcon } from "lucide-react";
import { ScoreChip } from "@/components/scores/score-chip";
import type { ComparisonResult } from "@/lib/actions/views";
import type { Change, Mismatch } from "@/lib/core/compare/compare-cases";
import type { Definition } from "@/lib/core/score/scores";
import { Allowed } from "../../shell/viewer";
import { Badge } from "../../ui/badge";
import { cn } from "../../ui/cn";
import { Checkbox } from "../../ui/inputs";
import { RowButton } from "../../ui/table";
import { TONE_TEXT, type Tone } from "../../ui/tone";
import { Blank, Preview } from "../../ui/value";
import { ArmName } from "../arm-name";

export type ComparedRow = ComparisonResult["cases"]["rows"][number];

/** The baseline and the focused candidate. */
export type Sides = { side: "baseline" | "candidate"; index: number; name: string }[];

export const CASE_COLUMNS = "grid grid-cols-1 gap-x-6 gap-y-2 px-4 sm:px-5 md:grid-cols-3 print:grid-cols-3";

const MARKS: Record<
  Exclude<Change, "unmatched"> | Mismatch,
  { label: string; tone: Tone; Icon?: LucideIcon }
> = {
  regression: { label: "Regression", tone: "bad", Icon: ArrowDown },
  improvement: { label: "Improvement", tone: "good", Icon: ArrowUp },
  unchanged: { label: "Unchanged", tone: "neutral" },
  no_score: { label: "No score", tone: "neutral" },
  revised: { label: "Revised between the two", tone: "neutral" },
  onlyBaseline: { label: "Missing from the candidate", tone: "neutral" },
  onlyCandidate: { label: "New in the candidate", tone: "neutral" },
};

export function ChangeMarks({ row: { change, mismatch = "revised", isFlaky } }: { row: ComparedRow }) {
  const { label, tone, Icon } = MARKS[change === "unmatched" ? mismatch : change];
  return (
    <>
      <span className={cn("flex shrink-0 items-center gap-0.5 text-xs", TONE_TEXT[tone])}>
        {Icon && <Icon className="size-3" aria-hidden />}
        {label}
      </span>
      {isFlaky && (
        <Badge tone="warn" title="It passes in some repetitions and fails in others.">
          <Shuffle /> Flaky
        </Badge>
      )}
    </>
  );
}

interface Props {
  row: ComparedRow;
  sides: Sides;
  definition?: Definition;
  isTicked: boolean;
  onTick(): void;
  onOpen(): void;
}

export function CaseRow({ row, sides, definition, isTicked, onTick, onOpen }: Props) {
  return (
    <li
      className={cn(
        CASE_COLUMNS,
        "relative break-inside-avoid py-2.5 hover:bg-raised/60",
        isTicked && "bg-accent-soft/60",
      )}
    >
      <div className="flex min-w-0 items-start gap-1">
        <Allowed to="review.manage">
          <Checkbox
            className="z-1 -mt-0.5 min-w-6 print:hidden"
            aria-label={`Select ${row.caseId}`}
            checked={isTicked}
            onChange={onTick}
          />
        </Allowed>
        <div className="min-w-0">
          <div className="flex flex-wrap items-center gap-x-2">
            <RowButton onClick={onOpen}>{row.caseId}</RowButton>
            <ChangeMarks row={row} />
          </div>
          <p className="mt-0.5 line-clamp-2 wrap-anywhere text-muted">{row.input}</p>
        </div>
      </div>
      {sides.map(({ side, index }) => {
        const arm = row[side];
        return (
          <div key={side} className="min-w-0">
            <div className="flex flex-wrap items-center gap-1">
              <span className="md:sr-only">
                <ArmName index={index} />
              </span>
              {definition &&
                arm?.cells.map((cell, repetition) => (
                  <ScoreChip key={repetition} cell={cell} definition={definition} />
                ))}
              {arm && arm.extra > 0 && <span className="text-xs text-muted">+{arm.extra} not compared</span>}
            </div>
            <p className="mt-0.5 line-clamp-2 wrap-anywhere">
              {arm ? <Preview text={arm.preview} /> : <Blank>Did not have this case</Blank>}
            </p>
          </div>
        );
      })}
    </li>
  );
}
