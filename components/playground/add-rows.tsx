import { keepPreviousData } from "@tanstack/react-query";
import { Plus } from "lucide-react";
import { useState, type ReactNode } from "react";
import type { DatasetChoice } from "@/lib/actions/views";
import { MAX_ROWS } from "@/lib/core/playground/limits";
import type { RowSource } from "@/lib/core/playground/schema";
import { usualCaseForm } from "@/lib/core/production/sending";
import { PAGE_SIZE } from "@/lib/core/web/paging";
import { useDebounced } from "../data/use-debounced";
import { useRequestQuery } from "../data/use-request";
import { Button } from "../ui/button";
import { ErrorCallout } from "../ui/callout";
import { EmptyState } from "../ui/empty-state";
import { Checkbox, Select } from "../ui/inputs";
import { Menu } from "../ui/menu";
import { SearchBox } from "../ui/search-box";
import { Sheet } from "../ui/sheet";
import { Loading } from "../ui/spinner";
import { pruned, type Change, type Draft } from "./draft";
import { newRow } from "./new-draft";
import { isBlank, namedFields } from "./typed-fields";

interface Props {
  draft: Draft;
  change: Change;
  datasets: DatasetChoice[];
}

type SheetProps = Props & { onClose(): void };

export function AddRows(props: Props) {
  const { draft, change } = props;
  const [open, setOpen] = useState<"cases" | "traces">();
  const close = () => setOpen(undefined);
  const items = [
    { label: "A typed input", onSelect: () => change((now) => ({ ...now, rows: [...now.rows, newRow()] })) },
    { label: "Cases", onSelect: () => setOpen("cases") },
    { label: "Traces", onSelect: () => setOpen("traces") },
  ];

  return (
    <>
      <Menu items={items}>
        <Button icon={<Plus />} disabled={draft.rows.length >= MAX_ROWS}>
          Add rows
        </Button>
      </Menu>
      {open === "cases" && <CasePicker {...props} onClose={close} />}
      {open === "traces" && <TracePicker {...props} onClose={close} />}
    </>
  );
}

function CasePicker({ datasets, change, ...props }: SheetProps) {
  const [search, setSearch] = useState("");
  const [chosenId, setChosenId] = useState(props.draft.cases?.datasetId);
  const datasetId = (datasets.find(({ id }) => id === chosenId) ?? datasets[0])?.id;
  const { value: words } = useDebounced(search);
  const { data, error } = useRequestQuery(
    "findPlaygroundCases",
    datasetId ? { datasetId, search: words } : null,
    {
      placeholderData: keepPreviousData,
    },
  );
  const options = data?.map(({ revisionId, caseId, input }): Option => ({
    title: caseId,
    text: input,
    source: { from: "case", revisionId },
  }));
  const changeWithCases: Change = (update) =>
    change((now) => update(datasetId && !now.cases ? { ...now, cases: { datasetId, repetitions: 1 } } : now));

  return (
    <Picker noun="cases" {...props} change={changeWithCases} options={datasetId ? options : []} error={error}>
      {datasetId && (
        <Select
          aria-label="Dataset"
          className="flex-1"
          items={datasets}
          value={datasetId}
          onValue={setChosenId}
        />
      )}
      <SearchBox label="Search cases" value={search} onChange={setSearch} />
    </Picker>
  );
}

function TracePicker({ datasets: _, ...props }: SheetProps) {
  const [search, setSearch] = useState("");
  const filter = { search: useDebounced(search).value.trim() || undefined };
  const { data, error } = useRequestQuery("listTraces", { filter }, { placeholderData: keepPreviousData });
  const named = namedFields(props.draft).map((field) => (field === "turn" ? "turns" : field));
  const form = named.length > 0 ? usualCaseForm(named) : undefined;
  const options = data?.rows
    .filter(({ erased }) => !erased)
    .map(({ id, input, output }): Option => ({
      title: input,
      text: output,
      source: { from: "trace", traceId: id, form },
    }));

  return (
    <Picker noun="traces" {...props} {...{ options, error }}>
      <SearchBox label="Search traces" value={search} onChange={setSearch} />
    </Picker>
  );
}

interface Option {
  source: RowSource;
  title: string;
  text: string;
}

const idOf = (source: RowSource) =>
  source.from === "case" ? source.revisionId : source.from === "trace" && source.traceId;

type PickerProps = Omit<SheetProps, "datasets"> & {
  noun: string;
  options?: Option[];
  error: Error | null;
  children: ReactNode;
};

/** A tick adds its row at once, in place of any row that is still blank. */
function Picker({ noun, draft, change, options, error, onClose, children }: PickerProps) {
  const isAdded = (source: RowSource) => draft.rows.some((row) => idOf(row.source) === idOf(source));
  const toggle = (source: RowSource, isOn: boolean) =>
    change((now) => {
      const others = now.rows.filter((row) => idOf(row.source) !== idOf(source) && !isBlank(row.source));
      return pruned({ ...now, rows: isOn ? [...others, newRow(source)] : others });
    });

  const done = (
    <Button variant="primary" onClick={onClose}>
      Done
    </Button>
  );
  return (
    <Sheet title={`Add ${noun}`} tools={done} onClose={onClose}>
      <div className="flex flex-wrap gap-2">{children}</div>
      <ErrorCallout error={error} />
      {!options && !error && <Loading />}
      {options?.length === 0 && (
        <EmptyState title={`No ${noun} found`}>Try other words, or type an input.</EmptyState>
      )}
      <ul className="divide-y rounded-md border empty:hidden">
        {options?.map(({ source, title, text }) => (
          <li key={String(idOf(source))}>
            <Checkbox
              className="gap-3 px-3 py-2 hover:bg-raised"
              checked={isAdded(source)}
              disabled={!isAdded(source) && draft.rows.length >= MAX_ROWS}
              onValue={(isOn) => toggle(source, isOn)}
            >
              <span className="min-w-0 wrap-anywhere">
                <span className="line-clamp-1 font-medium">{title}</span>
                <span className="line-clamp-1 text-muted">{text}</span>
              </span>
            </Checkbox>
          </li>
        ))}
      </ul>
      <p className="text-muted">
        {draft.rows.length} of at most {MAX_ROWS} rows.
        {options?.length === PAGE_SIZE && ` Search to find other ${noun}.`}
      </p>
    </Sheet>
  );
}
