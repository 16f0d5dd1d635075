"use client";

import { ToggleGroup } from "radix-ui";
import { formatCount } from "@/lib/core/values/text";

type Option = { value: string; label: string; count?: number };

interface Props<Value extends string> {
  label: string;
  value: Value;
  /** The label of each value, or a list where the options have counts. */
  options: Partial<Record<Value, string>> | Option[];
  onChange(value: Value): void;
}

export function Segmented<Value extends string>({ label, value, options, onChange }: Props<Value>) {
  const items: Option[] = Array.isArray(options)
    ? options
    : Object.entries(options).map(([value, label]) => ({ value, label: String(label) }));

  return (
    <ToggleGroup.Root
      type="single"
      aria-label={label}
      value={value}
      onValueChange={(next) => next && onChange(next as Value)}
      className="inline-flex max-w-full flex-wrap rounded-md bg-raised p-0.5"
    >
      {items.map((option) => (
        <ToggleGroup.Item
          key={option.value}
          value={option.value}
          className="h-7 rounded px-2.5 font-medium whitespace-nowrap text-muted hover:text-ink data-[state=on]:bg-surface data-[state=on]:text-ink data-[state=on]:shadow-xs data-[state=on]:ring-1 data-[state=on]:ring-line"
        >
          {option.label}
          {option.count !== undefined && (
            <span className="ml-1 font-normal text-muted"> {formatCount(option.count)}</span>
          )}
        </ToggleGroup.Item>
      ))}
    </ToggleGroup.Root>
  );
}
