import type { ComponentProps } from "react";
import { cn } from "./cn";
import { TONE_FILL, TONE_TEXT, type Tone } from "./tone";

export function Badge({ tone = "neutral", className, ...props }: ComponentProps<"span"> & { tone?: Tone }) {
  return (
    <span
      className={cn(
        "inline-flex h-5 shrink-0 items-center gap-1 rounded px-1.5 text-xs font-medium tracking-normal whitespace-nowrap [&_svg]:size-3",
        TONE_FILL[tone],
        TONE_TEXT[tone],
        className,
      )}
      {...props}
    />
  );
}

export function SampleBadge({ sample }: { sample: boolean }) {
  return sample && <Badge tone="accent">Sample</Badge>;
}
