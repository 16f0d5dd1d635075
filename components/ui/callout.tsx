import { CircleAlert, CircleCheck, Info, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { cn } from "./cn";
import { TONE_FILL, TONE_TEXT, type Tone } from "./tone";

const ICONS = { neutral: Info, accent: Info, good: CircleCheck, bad: CircleAlert, warn: TriangleAlert };

interface CalloutProps {
  tone?: Tone;
  action?: ReactNode;
  children: ReactNode;
}

export function Callout({ tone = "neutral", action, children }: CalloutProps) {
  const Icon = ICONS[tone];
  return (
    <div
      role={tone === "bad" ? "alert" : "status"}
      className={cn("flex flex-wrap items-center gap-x-4 gap-y-2 rounded-md px-3 py-2", TONE_FILL[tone])}
    >
      <div className="flex min-w-0 flex-1 basis-56 gap-2">
        <Icon className={cn("mt-0.5", TONE_TEXT[tone])} aria-hidden />
        <div className="min-w-0 wrap-anywhere">{children}</div>
      </div>
      {action}
    </div>
  );
}

export function Callouts({ texts = [], tone }: { texts: string[] | undefined; tone?: Tone }) {
  return texts.map((text) => (
    <Callout key={text} tone={tone}>
      {text}
    </Callout>
  ));
}

export function ErrorCallout({ error }: { error: { message?: string } | null | undefined }) {
  return error?.message && <Callout tone="bad">{error.message}</Callout>;
}
