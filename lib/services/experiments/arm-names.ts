import { armLetter } from "@/lib/core/compare/arm";
import type { PlannedExperiment } from "./find-experiment";

/** The shortest names that tell the arms apart. */
export function armNames(experiments: Pick<PlannedExperiment, "snapshot">[]): string[] {
  return experiments.map(({ snapshot }, index) => {
    const siblings = experiments
      .map((other) => other.snapshot)
      .filter(({ agentId }) => agentId === snapshot.agentId);
    const number = siblings.some(({ id }) => id !== snapshot.id) ? ` #${snapshot.number}` : "";
    const letter = siblings.filter(({ id }) => id === snapshot.id).length > 1 ? ` (${armLetter(index)})` : "";
    return snapshot.agent.name + number + letter;
  });
}
