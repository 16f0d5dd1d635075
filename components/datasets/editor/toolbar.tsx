import { Columns3, ListFilter, MessagesSquare, X } from "lucide-react";
import { useState } from "react";
import type { DatasetView } from "@/lib/actions/views";
import { describeCondition } from "@/lib/core/dataset/filter";
import { plural } from "@/lib/core/values/text";
import { Button } from "../../ui/button";
import { Select } from "../../ui/inputs";
import { SearchBox } from "../../ui/search-box";
import { FilterDialog } from "./filter-dialog";
import { SliceDialog } from "./slice-dialog";
import { useFilter } from "./use-filter";
import type { Sheet } from "./use-sheet";

interface Props {
  dataset: DatasetView;
  sheet: Sheet;
  onAddColumn?(): void;
  onAddConversation?(): void;
}

/** Without `onAddColumn`, the sheet is only for reading. */
export function Toolbar({ dataset, sheet, onAddColumn, onAddConversation }: Props) {
  const [{ search, conditions, slice }, setFilter] = useFilter();
  const [dialog, setDialog] = useState<"filter" | "slice" | null>(null);
  const close = () => setDialog(null);

  return (
    <div className="flex flex-wrap items-center gap-2">
      <SearchBox
        label="Search cases"
        value={search}
        busy={sheet.isLoading}
        onChange={(text) => setFilter({ search: text })}
      />
      {dataset.slices.length > 0 && (
        <Select
          aria-label="Slice"
          className="max-w-48"
          value={slice ?? ""}
          onValue={(value) => setFilter({ slice: value || null })}
          blank="All cases"
          items={dataset.slices}
        />
      )}
      <Button icon={<ListFilter />} onClick={() => setDialog("filter")}>
        Filter
      </Button>
      {conditions.map((condition, index) => (
        <Button
          key={index}
          variant="ghost"
          className="max-w-64 bg-accent-soft text-accent-ink"
          title="Remove this filter"
          onClick={() => setFilter({ conditions: conditions.toSpliced(index, 1) })}
        >
          <span className="truncate">{describeCondition(condition)}</span> <X aria-hidden />
        </Button>
      ))}
      {onAddColumn && !slice && (search.trim() || conditions.length > 0) && (
        <Button variant="ghost" onClick={() => setDialog("slice")}>
          Save as slice
        </Button>
      )}

      <p role="status" className="ml-auto text-muted">
        {!sheet.isLoading && plural(sheet.savedCount, "case")}
      </p>
      {onAddConversation && (
        <Button icon={<MessagesSquare />} onClick={onAddConversation}>
          Add a conversation
        </Button>
      )}
      {onAddColumn && (
        <Button icon={<Columns3 />} onClick={onAddColumn}>
          Add column
        </Button>
      )}

      {/* The columns come with the first rows. */}
      {dialog === "filter" && !sheet.isLoading && (
        <FilterDialog
          columns={sheet.savedColumns}
          onAdd={(condition) => setFilter({ conditions: [...conditions, condition] })}
          onClose={close}
        />
      )}
      {dialog === "slice" && <SliceDialog dataset={dataset} cases={{ search, conditions }} onClose={close} />}
    </div>
  );
}
