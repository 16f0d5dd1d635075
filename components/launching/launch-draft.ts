import { useDraftState } from "@/components/data/use-draft-state";
import { useDraftStore } from "@/components/data/use-draft-store";

export interface LaunchDraft {
  datasetId: string;
  /** Empty for the latest. */
  datasetVersion: string;
  /** Empty for all the cases. */
  sliceId: string;
  baselineId: string;
  candidateIds: string[];
  evaluatorIds: string[];
  /** The first evaluator was ticked by default, so the first one that the user ticks becomes primary instead. */
  isPrimaryGuessed: boolean;
  /** The template that the draft began from, which pins versions. */
  templateId?: string;
  sliceVersion?: number;
  evaluatorVersions: Record<string, number>;
  /** The template's newest version when the draft began. */
  templateSeen?: { name: string; version: number };
  repetitions: string;
  concurrency: string;
  toolPolicy: string;
  name: string;
  /** By snapshot id, where the user has said whether to reuse. By default only the baseline does. */
  reuse: Record<string, boolean>;
  stopEarly: boolean;
}

export interface Chosen extends Partial<LaunchDraft> {
  /** An experiment to copy the remaining settings from. */
  like?: string;
  /** The user has left to create something in `section`. `after` was the newest item there at the time. */
  adding?: { section: "datasets" | "agents" | "evaluators"; after: string };
}

const NAME = "launch";

export const useChosen = () => useDraftState<Chosen>(NAME);

/** Changes the draft that the launch page will next open with. */
export function usePrepareLaunch(): (change: (chosen: Chosen) => Chosen) => void {
  const store = useDraftStore<Chosen>(NAME);
  return (change) => {
    const chosen = change(store.read() ?? {});
    store.write(Object.values(chosen).every((value) => value === undefined) ? null : chosen);
  };
}
