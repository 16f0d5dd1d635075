"use client";

import { useRouter, useSearchParams } from "next/navigation";
import { useWatch } from "react-hook-form";
import { toast } from "sonner";
import { changeMonitorAction, createMonitorAction } from "@/lib/actions/monitors";
import type { EvaluatorChoice, MonitorView } from "@/lib/actions/views";
import { withoutPast, type MonitorSettings } from "@/lib/core/monitor/schema";
import { filterFromQuery, filterToQuery, type TraceFilter } from "@/lib/core/production/filter";
import { useAction } from "../data/use-action";
import { useRequestKey } from "../data/use-request-key";
import { FilterFields } from "../production/filter-fields";
import { usePaths } from "../shell/viewer";
import { Callout } from "../ui/callout";
import { Panel, WithAside } from "../ui/card";
import { Form, SubmitButton, useSchemaForm } from "../ui/form";
import { FormError, TextField } from "../ui/form-fields";
import { EvaluatorFields } from "./evaluator-fields";
import { MonitorEstimate } from "./monitor-estimate";
import { filterIn, monitorForm, monitorInput, monitorValues } from "./monitor-values";

/** The Traces page's filter, or null if the address has something else. */
function filterInAddress(query: URLSearchParams): TraceFilter | null {
  try {
    return withoutPast(filterFromQuery(query, ["teamId"]));
  } catch {
    return null;
  }
}

export function MonitorForm({ saved, evaluators }: { saved?: MonitorView; evaluators: EvaluatorChoice[] }) {
  const router = useRouter();
  const paths = usePaths();
  const create = useRequestKey("monitor", useAction(createMonitorAction));
  const change = useAction(changeMonitorAction);
  const given = filterInAddress(useSearchParams());

  const form = useSchemaForm(monitorForm, monitorValues(saved, given ?? {}), monitorInput);
  const filter = useWatch({ control: form.control, name: "filter" });

  async function submit(settings: MonitorSettings) {
    if (!saved) return router.push(paths.item("monitors", (await create(settings)).id));
    await change({ ...settings, monitorId: saved.id });
    toast("Saved");
  }

  return (
    <Form
      form={form}
      draft={{
        name: `monitor ${saved?.id ?? `new ${form.stored.filter}`}`,
        version: saved?.editVersion ?? null,
      }}
      onSubmit={submit}
    >
      {!given && (
        <Callout tone="warn">The filter in this address could not be read, so it is left out.</Callout>
      )}
      <WithAside aside={<MonitorEstimate />}>
        <Panel title="Monitor">
          <TextField name="name" label="Name" autoFocus={!saved} hint="Such as Support bot in production." />
          <div className="grid gap-1.5">
            <span className="font-medium">Traces</span>
            <div className="flex flex-wrap items-center gap-2">
              <FilterFields
                value={filterIn(filter)}
                onChange={(next) => form.setValue("filter", filterToQuery(next), { shouldDirty: true })}
                without={["time", "import"]}
              />
              {!filter && <span className="text-muted">All traces</span>}
            </div>
          </div>
          <TextField
            numeric
            name="sampleRate"
            unit="%"
            label="Sample, in %"
            className="max-w-72"
            hint="The share of those to grade, picked at random."
          />
        </Panel>

        <EvaluatorFields evaluators={evaluators} />

        <FormError />
        <div className="flex flex-wrap items-center gap-3">
          <SubmitButton>{saved ? "Save monitor" : "Start monitor"}</SubmitButton>
          <span className="text-muted">
            {saved
              ? "A change holds for new traces. Stored scores stay as they are."
              : "It grades new traces. You can then look back over earlier ones."}
          </span>
        </div>
      </WithAside>
    </Form>
  );
}
