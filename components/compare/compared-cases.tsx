"use client";

import { ArrowDown, ArrowUp } from "lucide-react";
import { useQueryState, useQueryStates } from "nuqs";
import type { ComparisonResult } from "@/lib/actions/views";
import type { Change } from "@/lib/core/compare/compare-arms";
import type { ArmNames } from "@/lib/core/compare/headline";
import type { Definition } from "@/lib/core/scores";
import { ScoreChip } from "../experiments/score-chip";
import { cn } from "../ui/cn";
import { ListFrame } from "../ui/list-frame";
import { ParamSelect } from "../ui/param-select";
import { Segmented } from "../ui/segmented";
import { RowButton } from "../ui/table";
import { Blank, Preview } from "../ui/value";
import { CHANGE_NAMES, COMPARE_PARAMS } from "./compare-params";
import { PairSheet } from "./pair-sheet";
import { SideName, SIDES, type Side } from "./sides";

type Row = ComparisonResult["cases"]["rows"][number];

const COLUMNS = "grid grid-cols-1 gap-x-6 gap-y-2 px-4 sm:px-5 md:grid-cols-3";

export function ComparedCases({
  result: { cases, counts, series },
  names,
}: {
  result: ComparisonResult;
  names: ArmNames;
}) {
  const [{ change }, setParams] = useQueryStates(COMPARE_PARAMS, { shallow: false });
  const [openId, setOpenId] = useQueryState("case");
  const open = cases.rows.find(({ caseId }) => caseId === openId);
  const [primary] = series;

  const kinds = (Object.keys(CHANGE_NAMES) as Change[]).filter(
    (kind) => counts[kind] > 0 || kind === "regression" || kind === change,
  );
  const filter = (
    <Segmented<Change | "all">
      label="Show"
      value={change ?? "all"}
      options={[
        { value: "all", label: "All", count: Object.values(counts).reduce((a, b) => a + b) },
        ...kinds.map((kind) => ({ value: kind, label: CHANGE_NAMES[kind].many, count: counts[kind] })),
      ]}
      onChange={(next) => setParams({ change: next === "all" ? null : next, page: null })}
    />
  );
  const chooser = primary && series.length > 1 && (
    <ParamSelect
      param="primary"
      label="Primary score"
      className="max-w-64"
      value={primary.key}
      options={series.map(({ key, definition }) => ({ value: key, label: `By ${definition.name}` }))}
    />
  );

  return (
    <ListFrame noun="cases" total={cases.total} filter={filter} tools={chooser}>
      <div
        aria-hidden
        className={cn(COLUMNS, "h-9 items-center border-b text-xs font-medium text-muted max-md:hidden")}
      >
        Case
        {SIDES.map((side) => (
          <SideName key={side} side={side}>
            {names[side]}
          </SideName>
        ))}
      </div>
      <ul aria-label="Cases" className="divide-y">
        {cases.rows.map((row) => (
          <li key={row.caseId} className={cn(COLUMNS, "relative py-2.5 hover:bg-raised/60")}>
            <div className="min-w-0">
              <div className="flex items-center gap-2">
                <RowButton onClick={() => setOpenId(row.caseId)}>{row.caseId}</RowButton>
                <ChangeMark change={row.change} />
              </div>
              <p className="mt-0.5 line-clamp-2 wrap-anywhere text-muted">{row.input}</p>
            </div>
            {SIDES.map((side) => (
              <Outcome key={side} side={side} row={row} definition={primary?.definition} />
            ))}
          </li>
        ))}
      </ul>
      {open && (
        <PairSheet
          row={open}
          names={names}
          siblings={cases.rows.map(({ caseId }) => caseId)}
          onShow={setOpenId}
        />
      )}
    </ListFrame>
  );
}

function ChangeMark({ change }: { change: Change }) {
  return (
    <span
      className={cn(
        "flex shrink-0 items-center gap-0.5 text-xs text-muted",
        change === "regression" && "text-bad",
        change === "improvement" && "text-good",
      )}
    >
      {change === "regression" && <ArrowDown className="size-3" aria-hidden />}
      {change === "improvement" && <ArrowUp className="size-3" aria-hidden />}
      {CHANGE_NAMES[change].one}
    </span>
  );
}

function Outcome({ side, row, definition }: { side: Side; row: Row; definition?: Definition }) {
  const arm = row[side];
  return (
    <div className="min-w-0">
      <div className="flex flex-wrap items-center gap-1">
        <span className="md:sr-only">
          <SideName side={side} />
        </span>
        {definition &&
          arm?.cells.map((cell, index) => <ScoreChip key={index} cell={cell} definition={definition} />)}
      </div>
      <p className="mt-0.5 line-clamp-2 wrap-anywhere">
        {arm ? <Preview text={arm.preview} /> : <Blank>Did not have this case</Blank>}
      </p>
    </div>
  );
}
