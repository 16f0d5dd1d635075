import { useId } from "react";
import type { DatasetView } from "@/lib/actions/views";
import { describeFilter, type CaseFilter } from "@/lib/core/dataset/filter";
import { plural } from "@/lib/core/values/text";
import { NameInput } from "../../ui/labelled";
import { PromptDialog } from "../../ui/prompt-dialog";
import { useSaveSlice } from "../use-save-slice";

interface Props {
  dataset: DatasetView;
  /** The ids picked by hand, or else the filter on screen. */
  cases: string[] | CaseFilter;
  onClose(): void;
}

export function SliceDialog({ dataset, cases, onClose }: Props) {
  const save = useSaveSlice();
  const listId = useId();
  const isByHand = Array.isArray(cases);

  const submit = ({ name = "" }: Record<string, string>) =>
    save({
      datasetId: dataset.id,
      name,
      cases: isByHand ? { by: "hand", change: "add", caseIds: cases } : { by: "filter", ...cases },
    });

  return (
    <PromptDialog
      title={isByHand ? `Add ${plural(cases.length, "case")} to a slice` : "Save the filter as a slice"}
      confirm="Save slice"
      onSubmit={submit}
      onClose={onClose}
    >
      {!isByHand && (
        <p className="wrap-anywhere text-muted">
          The cases of the latest version where {describeFilter(cases)}.
        </p>
      )}
      <NameInput
        label="Slice"
        hint="A new name makes a slice. The name of one that exists gives it a new version."
        list={listId}
      />
      <datalist id={listId}>
        {dataset.slices.map(({ id, name }) => (
          <option key={id} value={name} />
        ))}
      </datalist>
    </PromptDialog>
  );
}
