"use client";

import { ListFilter, X } from "lucide-react";
import { useState, type ReactNode } from "react";
import { filterParts } from "@/lib/core/production/describe-filter";
import type { TraceFilter } from "@/lib/core/production/filter";
import { parseScoreConditions, writeScoreConditions } from "@/lib/core/production/score-condition";
import { useRequestQuery } from "../data/use-request";
import { Button } from "../ui/button";
import { Popover } from "../ui/popover";
import { useTimeFormat } from "../ui/time";
import { KINDS, kindOf, type FilterKind, type KindName } from "./filter/kinds";
import { Picker } from "./filter/picker";

interface Props {
  value: TraceFilter;
  onChange(filter: TraceFilter): void;
  /** The kinds that are neither offered nor shown, because they make no sense here or have a control of their own. */
  without?: KindName[];
  /** Shown after the filter's parts. */
  children?: ReactNode;
}

/** A button that adds a part to a filter on traces, and a chip for each part, which edits or removes it. */
export function FilterFields({ value: filter, onChange, without = [], children }: Props) {
  const formatTime = useTimeFormat();
  const needsNames = !!filter.score || !!filter.importId;
  const { data: choices } = useRequestQuery("listFilterChoices", needsNames ? {} : null);
  const names = Object.fromEntries([
    ...(choices?.series ?? []).map(({ id, label }) => [id, label]),
    ...(choices?.imports ?? []).map(({ id, name }) => [id, name]),
  ]);

  const shownTime = (time: string | undefined) => (time?.includes("T") ? formatTime(time) : time);
  const parts = filterParts({ ...filter, from: shownTime(filter.from), to: shownTime(filter.to) }, names);
  const conditions = parseScoreConditions(filter.score);
  const firstScore = parts.findIndex(({ fields }) => fields.includes("score"));

  function change(part: TraceFilter) {
    const given = Object.entries({ ...filter, ...part }).filter(([, value]) => value !== undefined);
    onChange(Object.fromEntries(given));
  }

  return (
    // Typing here is no change to a form around it until it is applied.
    <div role="group" aria-label="Filter" className="contents" onChange={(event) => event.stopPropagation()}>
      <Popover label="Add a filter" trigger={<Button icon={<ListFilter />}>Filter</Button>}>
        {(close) => <NewPart {...{ filter, without }} onDone={(part) => (close(), change(part))} />}
      </Popover>

      {parts.map(({ words, fields }, index) => {
        const kind = kindOf(fields);
        if (without.includes(kind)) return null;

        const { Editor }: FilterKind = KINDS[kind];
        const condition = kind === "score" ? conditions[index - firstScore] : undefined;
        const removed = condition
          ? { score: writeScoreConditions(conditions.filter((other) => other !== condition)) }
          : Object.fromEntries(fields.map((field) => [field, undefined]));
        return (
          <Chip key={`${fields[0]} ${index}`} words={words} onRemove={() => change(removed)}>
            {(close) => <Editor {...{ filter, condition }} onDone={(part) => (close(), change(part))} />}
          </Chip>
        );
      })}
      {children}
    </div>
  );
}

interface NewPartProps {
  filter: TraceFilter;
  without: KindName[];
  onDone(part: TraceFilter): void;
}

function NewPart({ filter, without, onDone }: NewPartProps) {
  const [kind, setKind] = useState<KindName>();
  if (kind) {
    const { Editor }: FilterKind = KINDS[kind];
    return <Editor filter={filter} onDone={onDone} />;
  }

  const offered = (Object.keys(KINDS) as KindName[]).filter((name) => !without.includes(name));
  return (
    <Picker
      label="Filter by"
      items={offered.map((name) => ({ value: name, ...KINDS[name] }))}
      onPick={(name) => setKind(name as KindName)}
    />
  );
}

interface ChipProps {
  words: string;
  onRemove(): void;
  children(close: () => void): ReactNode;
}

function Chip({ words, onRemove, children }: ChipProps) {
  return (
    <span className="inline-flex min-h-8 max-w-full items-stretch rounded-md bg-accent-soft font-medium text-accent-ink">
      <Popover
        label="Change the filter"
        trigger={
          <button type="button" className="min-w-0 rounded-l-md py-1 pl-2.5 text-left wrap-anywhere">
            {words}
          </button>
        }
      >
        {children}
      </Popover>
      <button
        type="button"
        aria-label={`Remove: ${words}`}
        className="rounded-r-md px-1.5 hover:text-ink"
        onClick={onRemove}
      >
        <X aria-hidden />
      </button>
    </span>
  );
}
