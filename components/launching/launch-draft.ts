import { useDraftStore } from "@/components/data/use-draft-store";
import { useDraftState } from "@/components/data/use-draft-state";

export interface LaunchDraft {
  datasetId: string;
  /** Empty for the latest. */
  datasetVersion: string;
  /** Empty for all the cases. */
  sliceId: string;
  baselineId: string;
  candidateIds: string[];
  evaluatorIds: string[];
  /** The first evaluator is ticked only for being the newest, so the first that the person ticks goes ahead of it. */
  isPrimaryGuessed: boolean;
  /** The template that it began from, and the versions which that pins. */
  templateId?: string;
  sliceVersion?: number;
  evaluatorVersions: Record<string, number>;
  /** That template's newest version at the time. */
  templateSeen?: { name: string; version: number };
  repetitions: string;
  concurrency: string;
  toolPolicy: string;
  name: string;
}

/** What the person has chosen so far. */
export interface Chosen extends Partial<LaunchDraft> {
  /** An experiment to take the rest from. */
  like?: string;
  /** They have gone to add one of these, of which `after` was the newest. */
  adding?: { section: "datasets" | "agents" | "evaluators"; after: string };
}

const NAME = "launch";

export const useChosen = () => useDraftState<Chosen>(NAME);

/** For another page to change what the launch page will open with. */
export function usePrepareLaunch(): (change: (chosen: Chosen) => Chosen) => void {
  const store = useDraftStore<Chosen>(NAME);
  return (change) => {
    const chosen = change(store.read() ?? {});
    store.write(Object.values(chosen).every((value) => value === undefined) ? null : chosen);
  };
}
