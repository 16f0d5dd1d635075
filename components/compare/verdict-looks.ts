import { CircleHelp, EqualApproximately, ThumbsDown, ThumbsUp, type LucideIcon } from "lucide-react";
import type { Verdict } from "@/lib/core/compare/compare-series";
import type { Tone } from "../ui/tone";

export const VERDICT_LOOKS: Record<Verdict, { label: string; tone: Tone; Icon: LucideIcon }> = {
  better: { label: "Better", tone: "good", Icon: ThumbsUp },
  worse: { label: "Worse", tone: "bad", Icon: ThumbsDown },
  unclear: { label: "Unclear", tone: "neutral", Icon: EqualApproximately },
  incomplete: { label: "Incomplete", tone: "warn", Icon: CircleHelp },
};
