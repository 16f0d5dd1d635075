import type { ExperimentChoice } from "@/lib/actions/views";
import { useTimeFormat } from "../ui/time";
import { agentLabel } from "./wording";

/** `value` gives each option's value, which is the experiment's id by default. */
export function ExperimentOptions({
  experiments,
}: {
  experiments: (ExperimentChoice & { value?: string })[];
}) {
  const format = useTimeFormat();
  return experiments.map(({ id, value = id, agent, datasetName, createdAt }) => (
    <option key={value} value={value}>
      {agentLabel(agent)} on {datasetName}, {format(createdAt)}
    </option>
  ));
}
