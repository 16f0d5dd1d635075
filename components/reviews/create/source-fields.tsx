import { useWatch } from "react-hook-form";
import type { AgentChoice, DatasetChoice, ReviewChoices } from "@/lib/actions/views";
import { SnapshotOptions } from "../../agents/snapshot-options";
import { ExperimentOptions } from "../../experiments/experiment-options";
import { datasetOption } from "../../experiments/wording";
import { SelectField, TextField } from "../../ui/form-fields";
import type { ReviewValues } from "./review-values";

const ROW = "grid gap-4 sm:grid-cols-2";

export function AgentSource({ datasets, agents }: { datasets: DatasetChoice[]; agents: AgentChoice[] }) {
  return (
    <div className={ROW}>
      <SelectField
        name="source.datasetId"
        label="Dataset"
        blank="Choose…"
        items={datasets.map(datasetOption)}
      />
      <SelectField
        name="source.snapshotId"
        label="Agent"
        hint="Nothing is called until a reviewer presses Run."
        blank="Choose…"
      >
        <SnapshotOptions agents={agents} />
      </SelectField>
    </div>
  );
}

export function ExperimentSource({ experiments }: Pick<ReviewChoices, "experiments">) {
  const { kind, experimentId, sample } = useWatch<ReviewValues, "source">({ name: "source" });
  const first = experiments.find(({ id }) => id === experimentId);
  const others = experiments.filter(
    ({ id, datasetId }) => id !== first?.id && datasetId === first?.datasetId,
  );

  return (
    <div className={ROW}>
      <SelectField
        name="source.experimentId"
        label={kind === "pair" ? "Baseline" : "Experiment"}
        className={kind === "pair" ? undefined : "col-span-full"}
        blank="Choose…"
      >
        <ExperimentOptions experiments={experiments} />
      </SelectField>
      {kind === "pair" && (
        <SelectField
          name="source.otherExperimentId"
          label="Candidate"
          among={others.map(({ id }) => id)}
          blank="Choose…"
        >
          <ExperimentOptions experiments={others} />
        </SelectField>
      )}

      <SelectField
        name="source.sample.by"
        label="Cases"
        hint={sample.by === "filter" && "Good for finding faults, but it gives no verdict."}
        labels={{ all: "All", random: "A random sample", filter: "Those that match a filter" }}
      />
      {sample.by === "random" && (
        <TextField
          name="source.sample.size"
          label="How many"
          numeric
          hint="One size picks the same cases in every experiment."
        />
      )}
      {sample.by === "filter" && (
        <div className="grid grid-cols-2 content-start gap-4">
          <SelectField
            name="source.sample.filter"
            label="Scores"
            labels={{ all: "Any", not_passing: "Not passing", errored: "Grading errors" }}
          />
          <TextField name="source.sample.search" label="Containing" />
        </div>
      )}
    </div>
  );
}
