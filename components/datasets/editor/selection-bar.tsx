import { Archive, ArchiveRestore } from "lucide-react";
import { useState } from "react";
import type { DatasetView } from "@/lib/actions/views";
import { formatCount } from "@/lib/core/values/text";
import { useToastMutation } from "../../data/use-action";
import { Button } from "../../ui/button";
import { useSaveSlice } from "../use-save-slice";
import { isNewRow } from "./draft";
import { SliceDialog } from "./slice-dialog";
import type { DraftControls } from "./use-draft";
import { useFilter } from "./use-filter";

interface Props {
  dataset: DatasetView;
  draft: DraftControls;
  rows: string[];
  onClear(): void;
}

/** Takes the toolbar's place while rows are selected. */
export function SelectionBar({ dataset, draft, rows, onClear }: Props) {
  const [{ slice: sliceId }] = useFilter();
  const [isNaming, setNaming] = useState(false);
  const change = useToastMutation({
    mutationFn: useSaveSlice(),
    onSuccess: onClear,
  });

  const slice = dataset.slices.find(({ id }) => id === sliceId);
  const caseIds = rows.filter((row) => !isNewRow(row));
  const archived = !rows.every((row) => draft.edits.archived.has(row));

  return (
    <div className="flex flex-wrap items-center gap-2">
      <p role="status" className="px-1 font-medium">
        {formatCount(rows.length)} selected
      </p>
      <Button
        icon={archived ? <Archive /> : <ArchiveRestore />}
        onClick={() => (draft.apply([{ type: "archive", rows, archived }]), onClear())}
      >
        {archived ? "Archive cases" : "Keep cases"}
      </Button>
      <Button disabled={caseIds.length === 0} onClick={() => setNaming(true)}>
        Add to slice
      </Button>
      {slice && (
        <Button
          busy={change.isPending}
          onClick={() =>
            change.mutate({
              datasetId: dataset.id,
              name: slice.name,
              cases: { by: "hand", change: "remove", caseIds },
            })
          }
        >
          Remove from this slice
        </Button>
      )}
      <Button variant="ghost" onClick={onClear}>
        Clear selection
      </Button>
      {isNaming && <SliceDialog dataset={dataset} cases={caseIds} onClose={() => setNaming(false)} />}
    </div>
  );
}
