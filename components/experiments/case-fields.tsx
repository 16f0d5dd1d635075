import type { DatasetChoice } from "@/lib/actions/views";
import { plural } from "@/lib/core/text";
import { Field } from "../ui/field";
import { Select } from "../ui/inputs";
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
      <Field label="Dataset" className="col-span-full">
        {(control) => (
          <Select
            {...control}
            value={datasetId}
            onChange={({ target }) => onChange({ datasetId: target.value, datasetVersion: "", sliceId: "" })}
          >
            {datasets.length === 0 && <option value="">None yet</option>}
            {datasets.map(({ id, name, caseCount }) => (
              <option key={id} value={id}>
                {name} ({plural(caseCount, "case")})
              </option>
            ))}
          </Select>
        )}
      </Field>

      {latest > 1 && (
        <Field label="Version">
          {(control) => (
            <Select
              {...control}
              value={datasetVersion}
              onChange={({ target }) => onChange({ datasetId, datasetVersion: target.value })}
            >
              <option value="">The latest, {latest}</option>
              {Array.from({ length: latest - 1 }, (_, index) => (
                <option key={index}>{latest - 1 - index}</option>
              ))}
            </Select>
          )}
        </Field>
      )}

      {slices.length > 0 && (
        <Field label="Slice">
          {(control) => (
            <Select
              {...control}
              value={sliceId}
              onChange={({ target }) => onChange({ datasetId, sliceId: target.value })}
            >
              <option value="">All cases</option>
              {slices.map(({ id, name }) => (
                <option key={id} value={id}>
                  {name}
                </option>
              ))}
            </Select>
          )}
        </Field>
      )}
    </div>
  );
}
