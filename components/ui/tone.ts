export type Tone = "neutral" | "accent" | "good" | "bad" | "warn";

export const TONE_TEXT: Record<Tone, string> = {
  neutral: "text-muted",
  accent: "text-accent-ink",
  good: "text-good",
  bad: "text-bad",
  warn: "text-warn",
};

export const TONE_FILL: Record<Tone, string> = {
  neutral: "bg-raised",
  accent: "bg-accent-soft",
  good: "bg-good-soft",
  bad: "bg-bad-soft",
  warn: "bg-warn-soft",
};
