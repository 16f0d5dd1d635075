import { useState } from "react";
import { describeLast } from "@/lib/core/production/describe-filter";
import { timeRangeOf } from "@/lib/core/production/filter";
import type { EditorProps } from "./editor-props";
import { Picker } from "./picker";
import { TypedFields } from "./typed-fields";

const RANGES = ["15m", "1h", "24h", "7d", "30d"];

const ANY_TIME = { last: undefined, from: undefined, to: undefined };

/** As a `datetime-local` field holds it. */
function localTime(ms: number | undefined): string | undefined {
  return ms === undefined
    ? undefined
    : new Date(ms - new Date(ms).getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}

export function TimeEditor({ filter, onDone }: EditorProps) {
  const [isTyped, setTyped] = useState(!!(filter.from ?? filter.to));
  // Both fields start filled, since a browser gives nothing for a date that has no time of day.
  const [{ from, to }] = useState(() => {
    const today = new Date();
    const start = today.setHours(0, 0, 0, 0);
    const end = today.setHours(24);
    return isTyped ? timeRangeOf(filter) : { from: start, to: end };
  });

  if (isTyped) {
    return (
      <TypedFields
        fields={["From", "Until"].map((label) => ({ label, type: "datetime-local" }))}
        initial={[from, to].map(localTime)}
        read={(texts) => {
          const [from, to] = texts.map((text) => (text ? new Date(text).toISOString() : undefined));
          return { ...ANY_TIME, from, to };
        }}
        onDone={onDone}
      />
    );
  }
  return (
    <Picker
      label="Time"
      current={filter.last}
      items={[
        ...RANGES.map((value) => ({ value, label: describeLast(value) })),
        { value: "dates", label: "Between two dates…" },
      ]}
      onPick={(last) => (last === "dates" ? setTyped(true) : onDone({ ...ANY_TIME, last }))}
    />
  );
}
