import { useController, useWatch } from "react-hook-form";
import { isByOutcome } from "@/lib/core/production/sending";
import { plural } from "@/lib/core/values/text";
import { useRequestQuery } from "../../data/use-request";
import { FilterFields } from "../../production/filter-fields";
import { ErrorCallout } from "../../ui/callout";
import { SelectField, TextField } from "../../ui/form-fields";
import type { ReviewValues } from "./review-values";

export function TraceSource() {
  const { field } = useController<ReviewValues, "source.selection.filter">({
    name: "source.selection.filter",
  });
  const by = useWatch<ReviewValues, "source.selection.by">({ name: "source.selection.by" });
  const filter = field.value;
  const { data, error } = useRequestQuery("countTraces", { filter });

  return (
    <>
      <div className="flex flex-wrap items-center gap-2">
        <FilterFields value={filter} onChange={field.onChange} />
        <span role="status" className="text-muted">
          {data && `${plural(data.total - data.erased, "trace")} to choose from`}
        </span>
      </div>
      <ErrorCallout error={error} />
      <div className="grid gap-4 sm:grid-cols-2">
        <SelectField
          name="source.selection.by"
          label="Traces"
          hint={isByOutcome({ filter }) && "This filter is good for finding faults, but it gives no verdict."}
          labels={{ random: "A random sample", all: "All that match" }}
        />
        {by === "random" && <TextField name="source.selection.sampleSize" label="How many" numeric />}
      </div>
    </>
  );
}
