import { Ban, Check, CircleAlert, Clock, Pause, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { Spinner } from "@/components/ui/spinner";
import type { Tone } from "@/components/ui/tone";
import type { ExperimentStatus } from "@/lib/core/experiment/status";

const LOOKS: Record<ExperimentStatus, { label: string; tone: Tone; icon: ReactNode }> = {
  on_demand: { label: "Run from a review", tone: "neutral", icon: <Clock /> },
  queued: { label: "Queued", tone: "neutral", icon: <Clock /> },
  running: { label: "Running", tone: "accent", icon: <Spinner /> },
  waiting: { label: "Waiting at a cap", tone: "warn", icon: <Pause /> },
  paused: { label: "Paused", tone: "warn", icon: <Pause /> },
  cancelled: { label: "Cancelled", tone: "neutral", icon: <Ban /> },
  finished: { label: "Finished", tone: "neutral", icon: <Check /> },
  finished_with_errors: { label: "Finished with errors", tone: "warn", icon: <TriangleAlert /> },
  failed: { label: "Failed", tone: "bad", icon: <CircleAlert /> },
};

export function StatusBadge({ status }: { status: ExperimentStatus }) {
  const { label, tone, icon } = LOOKS[status];
  return (
    <Badge tone={tone}>
      {icon} {label}
    </Badge>
  );
}
