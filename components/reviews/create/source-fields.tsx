import { useWatch } from "react-hook-form";
import type { AgentChoice, DatasetChoice, ReviewChoices } from "@/lib/actions/views";
import { plural } from "@/lib/core/values/text";
import { SnapshotOptions } from "../../agents/snapshot-options";
import { ExperimentOptions } from "../../experiments/experiment-options";
import { SelectField, TextField } from "../../ui/form";
import { Options } from "../../ui/inputs";
import type { ReviewValues } from "./review-values";

const ROW = "grid gap-4 sm:grid-cols-2";

export function AgentSource({ datasets, agents }: { datasets: DatasetChoice[]; agents: AgentChoice[] }) {
  return (
    <div className={ROW}>
      <SelectField name="source.datasetId" label="Dataset">
        <option value="">Choose…</option>
        {datasets.map(({ id, name, caseCount }) => (
          <option key={id} value={id}>
            {name} ({plural(caseCount, "case")})
          </option>
        ))}
      </SelectField>
      <SelectField
        name="source.snapshotId"
        label="Agent"
        hint="Nothing is called until a reviewer presses Run."
      >
        <option value="">Choose…</option>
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

  const optionsFor = (list: typeof experiments) => [
    <option key="" value="">
      Choose…
    </option>,
    <ExperimentOptions key="experiments" experiments={list} />,
  ];

  return (
    <div className={ROW}>
      <SelectField
        name="source.experimentId"
        label={kind === "pair" ? "Baseline" : "Experiment"}
        className={kind === "pair" ? undefined : "col-span-full"}
      >
        {optionsFor(experiments)}
      </SelectField>
      {kind === "pair" && (
        <SelectField name="source.otherExperimentId" label="Candidate" among={others.map(({ id }) => id)}>
          {optionsFor(others)}
        </SelectField>
      )}

      <SelectField
        name="source.sample.by"
        label="Cases"
        hint={sample.by === "filter" && "Good for finding faults, but it gives no verdict."}
      >
        <Options labels={{ all: "All", random: "A random sample", filter: "Those that match a filter" }} />
      </SelectField>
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
          <SelectField name="source.sample.filter" label="Scores">
            <Options labels={{ all: "Any", not_passing: "Not passing", errored: "Grading errors" }} />
          </SelectField>
          <TextField name="source.sample.search" label="Containing" />
        </div>
      )}
    </div>
  );
}
