"use client";

import { useFieldArray } from "react-hook-form";
import { toast } from "sonner";
import { setMasksAction } from "@/lib/actions/privacy-settings";
import { masksInput, READY_MASK_NAMES, READY_MASKS, type Masks } from "@/lib/core/privacy/schema";
import { useAction } from "../data/use-action";
import { Panel } from "../ui/card";
import { Form, SubmitButton, useSchemaForm } from "../ui/form";
import { FormError, TextField } from "../ui/form-fields";
import { AddButton, RemoveButton } from "../ui/form-rows";
import { Checkbox } from "../ui/inputs";
import { MasksTrial } from "./masks-trial";

export function MasksForm({ masks, version }: { masks: Masks; version: string }) {
  const save = useAction(setMasksAction);
  const form = useSchemaForm(masksInput, masks);
  const { fields, append, remove } = useFieldArray({ control: form.control, name: "patterns" });

  return (
    <Form
      form={form}
      draft={{ name: "masks", version }}
      onSubmit={(input) => save(input).then(() => toast("Masks saved"))}
    >
      <Panel
        title="Masks"
        hint="What matches is replaced before a production trace or its feedback is stored. Traces that are already here stay as they are."
      >
        <fieldset className="flex min-w-0 flex-wrap gap-x-5 gap-y-0.5">
          <legend className="mb-1 font-medium">Ready-made</legend>
          {READY_MASK_NAMES.map((name) => (
            <Checkbox key={name} value={name} {...form.register("ready")}>
              {READY_MASKS[name]}
            </Checkbox>
          ))}
        </fieldset>
        {fields.map(({ id }, index) => (
          <div key={id} className="grid grid-cols-[minmax(0,1fr)_minmax(0,2fr)_auto] gap-2">
            <TextField name={`patterns.${index}.name`} label="Name" placeholder="account" />
            <TextField name={`patterns.${index}.pattern`} label="Pattern" mono placeholder="ACC-\d{6}" />
            <RemoveButton label={`pattern ${index + 1}`} onClick={() => remove(index)} />
          </div>
        ))}
        <AddButton onClick={() => append({ name: "", pattern: "" })}>Add a pattern</AddButton>
        <MasksTrial />
        <FormError name="patterns" />
        <FormError />
        <SubmitButton className="justify-self-start">Save masks</SubmitButton>
      </Panel>
    </Form>
  );
}
