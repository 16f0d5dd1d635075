import { Options } from "@/components/ui/inputs";
import { LabelledSelect } from "@/components/ui/labelled";
import type { DatasetChoice } from "@/lib/actions/views";
import { plural } from "@/lib/core/values/text";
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
        className="col-span-full"
        value={datasetId}
        onChange={({ target }) => onChange({ datasetId: target.value, datasetVersion: "", sliceId: "" })}
      >
        {!datasetId && <option value="">{datasets.length === 0 ? "None yet" : "Choose…"}</option>}
        {datasets.map(({ id, name, caseCount }) => (
          <option key={id} value={id}>
            {name} ({plural(caseCount, "case")})
          </option>
        ))}
      </LabelledSelect>

      {latest > 1 && (
        <LabelledSelect
          label="Version"
          value={datasetVersion}
          onChange={({ target }) => onChange({ datasetId, datasetVersion: target.value })}
        >
          <option value="">The latest, {latest}</option>
          {Array.from({ length: latest - 1 }, (_, index) => (
            <option key={index}>{latest - 1 - index}</option>
          ))}
        </LabelledSelect>
      )}

      {slices.length > 0 && (
        <LabelledSelect
          label="Slice"
          value={sliceId}
          onChange={({ target }) => onChange({ datasetId, sliceId: target.value })}
        >
          <option value="">All cases</option>
          <Options items={slices} />
        </LabelledSelect>
      )}
    </div>
  );
}
