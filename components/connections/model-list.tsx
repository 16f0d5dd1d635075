import { List } from "lucide-react";
import { useEffect } from "react";
import { useFieldArray, useFormContext, useWatch } from "react-hook-form";
import type { KindChoice } from "@/lib/core/connection/kind-choices";
import { describePrices } from "@/lib/core/connection/prices";
import type { ConnectionInput } from "@/lib/core/connection/schema";
import { useOnce } from "../data/use-once";
import { useRequest } from "../data/use-request";
import { Button } from "../ui/button";
import { Callout } from "../ui/callout";
import { Panel } from "../ui/card";
import { showRefusal } from "../ui/form";
import { FormError } from "../ui/form-fields";
import { AddButton } from "../ui/form-rows";
import { isBlank, listingOf, type ConnectionValues } from "./connection-values";
import { ModelPicker } from "./model-picker";
import { ModelRow } from "./model-row";
import { useOfferedPrices, type Offer } from "./use-offered-prices";

const PRICES = "Prices are in USD per million tokens; without them, costs show as unknown.";

export function ModelList({ choice }: { choice: KindChoice }) {
  const request = useRequest();
  const form = useFormContext<ConnectionValues, unknown, ConnectionInput>();
  const { fields, append, remove, replace } = useFieldArray<ConnectionValues, "models">({ name: "models" });
  const [rows, baseUrl] = useWatch<ConnectionValues, ["models", "baseUrl"]>({ name: ["models", "baseUrl"] });
  const names = rows.map(({ name }) => name.trim());

  const list = useOnce({
    mutationFn: (input: ConnectionInput) => request("listProviderModels", input),
    onError: (error) => showRefusal(form, error),
  });
  const { data: listed, reset } = list;
  // A list, or a refusal, holds only for the address and the key with which it was asked for.
  const askedWith = useWatch({ name: ["kind", "baseUrl", "apiKey", "keyParts"] }).join();
  useEffect(() => reset(), [askedWith, reset]);

  const known = useOfferedPrices({ kind: choice.kind, baseUrl, models: names.filter(Boolean) });
  const offers = rows.map((row, index) =>
    known.find(
      ({ model, prices }) =>
        model === names[index] && describePrices(prices) !== describePrices(listingOf(row)),
    ),
  );
  // Prices that someone entered are replaced only one model at a time.
  const forUnpriced = offers
    .filter((_, index) => rows[index]?.inputPrice === undefined)
    .filter((each) => !!each);

  function accept(accepted: Offer[]) {
    replace(
      form.getValues("models").map((row) => {
        const offer = accepted.find(({ model }) => model === row.name.trim());
        return offer ? { name: offer.model, ...offer.prices } : row;
      }),
    );
    form.clearErrors("models");
  }

  function toggle(model: string, isChosen: boolean) {
    const others = form.getValues("models").filter((row) => !isBlank(row) && row.name.trim() !== model);
    replace(isChosen ? [...others, { name: model }] : others);
    form.clearErrors("models");
  }

  const noun = choice.modelLabel ?? "Model";
  const use = choice.servesModels
    ? "Test makes one small call to the first."
    : "Only for an app that reports its token counts.";

  return (
    <Panel title="Models" hint={`${use} ${PRICES}`}>
      {choice.servesModels && (
        <div className="flex flex-wrap gap-2">
          <Button
            icon={<List />}
            busy={list.isPending}
            onClick={form.handleSubmit((input) => list.mutate(input))}
          >
            List {noun.toLowerCase()}s
          </Button>
          {forUnpriced.length > 1 && (
            <Button onClick={() => accept(forUnpriced)}>Accept {forUnpriced.length} prices</Button>
          )}
        </div>
      )}
      {listed && "problem" in listed && (
        <Callout tone="warn">
          {listed.problem} You can type a {noun.toLowerCase()}&apos;s name below.
        </Callout>
      )}
      {listed && "models" in listed && (
        <ModelPicker models={listed.models} chosen={names} onToggle={toggle} onClose={reset} />
      )}
      {fields.map(({ id }, index) => (
        <ModelRow
          key={id}
          index={index}
          label={noun}
          values={rows[index] ?? { name: "" }}
          offer={offers[index]}
          onAccept={(offer) => accept([offer])}
          onRemove={() => remove(index)}
        />
      ))}
      <FormError name="models" />
      <AddButton onClick={() => append({ name: "" })}>Add a model</AddButton>
    </Panel>
  );
}
