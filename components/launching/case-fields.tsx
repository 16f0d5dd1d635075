import { datasetOption } from "@/components/experiments/wording";
import { LabelledSelect } from "@/components/ui/labelled";
import type { DatasetChoice } from "@/lib/actions/views";
import type { LaunchDraft } from "./launch-draft";

interface Props {
  datasets: DatasetChoice[];
  draft: LaunchDraft;
  onChange(part: Partial<LaunchDraft>): void;
}

export function CaseFields({ datasets, draft: { datasetId, datasetVersion, sliceId }, onChange }: Props) {
  const { version: latest = 1, slices = [] } = datasets.find(({ id }) => id === datasetId) ?? {};

  return (
    <div className="grid gap-4 sm:grid-cols-2">
      <LabelledSelect
        label="Dataset"
        blank={!datasetId && (datasets.length === 0 ? "None yet" : "Choose…")}
        className="col-span-full"
        value={datasetId}
        onValue={(value) => onChange({ datasetId: value, datasetVersion: "", sliceId: "" })}
        items={datasets.map(datasetOption)}
      />

      {latest > 1 && (
        <LabelledSelect
          label="Version"
          blank={`The latest, ${latest}`}
          value={datasetVersion}
          onValue={(value) => onChange({ datasetId, datasetVersion: value })}
        >
          {Array.from({ length: latest - 1 }, (_, index) => (
            <option key={index}>{latest - 1 - index}</option>
          ))}
        </LabelledSelect>
      )}

      {slices.length > 0 && (
        <LabelledSelect
          label="Slice"
          value={sliceId}
          onValue={(value) => onChange({ datasetId, sliceId: value })}
          blank="All cases"
          items={slices}
        />
      )}
    </div>
  );
}
