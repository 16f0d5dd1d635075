import { useFormContext, useWatch } from "react-hook-form";
import type { ConnectionView } from "@/lib/actions/views";
import { KIND_CHOICES, kindChoice, type KindChoice } from "@/lib/core/connection/kind-choices";
import { SelectField, TextField } from "../ui/form-fields";
import { LabelledSelect } from "../ui/labelled";

const regionOf = ({ regions }: KindChoice, baseUrl: string) =>
  regions?.names.find((region) => regions.baseUrlOf(region) === baseUrl);

/** What the connection is to, what it is called and where it is. */
export function KindFields({ choice, saved }: { choice: KindChoice; saved?: ConnectionView }) {
  const { getValues, setValue, clearErrors } = useFormContext();

  /** Fills in the usual name and address, unless the user has typed others. */
  function choose(next: KindChoice) {
    const [name, baseUrl] = getValues(["name", "baseUrl"]);
    if (["", choice.name].includes(name)) setValue("name", next.name);
    if (["", choice.baseUrl].includes(baseUrl) || regionOf(choice, baseUrl))
      setValue("baseUrl", next.baseUrl ?? "");
    setValue("keyFormat", "0");
    clearErrors();
  }

  return (
    <>
      <div className="grid gap-4 sm:grid-cols-2">
        <SelectField
          name="kind"
          label="Kind"
          autoFocus={!saved}
          onInput={(event) => choose(kindChoice(event.currentTarget.value))}
        >
          {Object.entries(saved ? { [saved.kind]: choice } : KIND_CHOICES).map(([value, { label }]) => (
            <option key={value} value={value}>
              {label}
            </option>
          ))}
        </SelectField>
        <TextField name="name" label="Name" />
        <RegionField choice={choice} />
      </div>
      <TextField name="baseUrl" label="Base URL" mono hint={choice.urlHint} />
    </>
  );
}

/** A region is not stored. It only writes the base URL. */
function RegionField({ choice }: { choice: KindChoice }) {
  const { setValue } = useFormContext();
  const baseUrl: string = useWatch({ name: "baseUrl" });
  const { regions } = choice;
  if (!regions) return null;

  const region = regionOf(choice, baseUrl);
  return (
    <LabelledSelect
      label={regions.label}
      value={region ?? ""}
      blank={!region && (baseUrl ? "As in the base URL" : "Choose…")}
      items={regions.names.map((name) => ({ id: name, name }))}
      onValue={(next) => setValue("baseUrl", regions.baseUrlOf(next), { shouldValidate: true })}
    />
  );
}
