import { ChevronDown } from "lucide-react";
import type { ComponentProps, ElementType } from "react";
import { cn } from "./cn";

// 16 px on a phone, where anything smaller makes the browser zoom in.
const CONTROL =
  "w-full min-w-0 rounded-md border border-control/60 bg-surface px-2.5 text-base text-ink placeholder:text-muted/80 hover:border-control focus-visible:-outline-offset-1 disabled:bg-raised disabled:text-muted aria-invalid:border-bad sm:text-sm";

/** `onValue` takes the place of `onChange` where only the new value is needed. */
type Props<Tag extends ElementType, Value = string> = ComponentProps<Tag> & { onValue?(value: Value): void };

const reporting = (onValue: Props<"input">["onValue"]) =>
  onValue && { onChange: ({ target }: { target: { value: string } }) => onValue(target.value) };

export function Input({ className, onValue, ...props }: Props<"input">) {
  return (
    <input autoComplete="off" className={cn(CONTROL, "h-8", className)} {...props} {...reporting(onValue)} />
  );
}

export function Textarea({ className, onValue, ...props }: Props<"textarea">) {
  return (
    <textarea
      className={cn(CONTROL, "field-sizing-content max-h-96 min-h-20 py-1.5", className)}
      {...props}
      {...reporting(onValue)}
    />
  );
}

type Choices = { labels?: Record<string, string>; items?: OptionItem[] };

type SelectProps = Props<"select"> & Choices & { blank?: string | false };

/** The native select, which works best on a phone. `blank` is the text of a first option whose value is empty. */
export function Select({ className, onValue, blank, labels, items, children, ...props }: SelectProps) {
  return (
    <span className={cn("relative block min-w-0", className)}>
      <select className={cn(CONTROL, "h-8 appearance-none truncate pr-8")} {...props} {...reporting(onValue)}>
        {blank && <option value="">{blank}</option>}
        {children}
        <Options labels={labels} items={items} />
      </select>
      <ChevronDown className="pointer-events-none absolute top-2 right-2 text-muted" aria-hidden />
    </span>
  );
}

export type OptionItem = { id: string | number; name: string };

export function Options({ labels = {}, items = [] }: Choices) {
  const entries = [...Object.entries(labels), ...items.map(({ id, name }) => [id, name])];
  return entries.map(([value, label]) => (
    <option key={value} value={value}>
      {label}
    </option>
  ));
}

export function Checkbox({ children, className, onValue, ...props }: Props<"input", boolean>) {
  const onChange: typeof props.onChange = onValue && (({ target }) => onValue(target.checked));

  return (
    <label className={cn("flex min-h-6 cursor-pointer items-center gap-2", className)}>
      <input type="checkbox" className="size-4 shrink-0 accent-accent" onChange={onChange} {...props} />
      {children}
    </label>
  );
}
