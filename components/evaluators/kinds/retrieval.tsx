import { useWatch } from "react-hook-form";
import { METRICS, type Metric } from "@/lib/core/evaluator/kinds/retrieval";
import type { EvaluatorConfigOf } from "@/lib/core/evaluator/schema";
import { Panel } from "../../ui/card";
import { withoutBlanks } from "../../ui/form";
import { SelectField, TextField } from "../../ui/form-fields";
import type { KindForm } from "./kind-form";

type Config = EvaluatorConfigOf<"retrieval">;

const HINTS: Record<Metric, string> = {
  recall: "The share of the relevant documents that were found.",
  precision: "The share of what was found that is relevant.",
  mrr: "1 if the first item is relevant, ½ if the second is the first that is, and so on.",
  ndcg: "How close the order is to the best one, by each document's gain.",
};

function RetrievalFields() {
  const metric: Metric = useWatch({ name: "config.metric" });
  return (
    <>
      <Panel title="Score">
        <div className="grid gap-4 sm:grid-cols-2">
          <SelectField name="config.metric" label="Metric" hint={HINTS[metric]} labels={METRICS} />
          <TextField
            name="config.k"
            label="Items that count (k)"
            optional
            numeric
            hint="Without it, all of them."
          />
          <TextField
            name="config.passAt"
            label="Pass mark"
            optional
            numeric
            hint="From 0 to 1. Without it, results show the mean."
          />
        </div>
      </Panel>
      <Panel title="Where the ids are">
        <div className="grid gap-4 sm:grid-cols-2">
          <TextField
            name="config.idPath"
            label="In each item of the context"
            optional
            mono
            placeholder="id"
          />
          <TextField name="config.relevantPath" label="In the case" optional mono placeholder="expected" />
        </div>
      </Panel>
    </>
  );
}

export const retrieval: KindForm<Config, Partial<Omit<Config, "passAt">> & { passAt?: number | "" }> = {
  hint: "Whether the right documents were found.",
  help: [
    "It sets the id of each item of the agent's context, in order, against the case's relevant ids.",
    'Those are a list such as ["a", "b"], or gains such as {"a": 2, "b": 1}. A case with none is skipped.',
    "It is free and instant.",
  ],
  Fields: RetrievalFields,
  reset: { passAt: "" },
  toValues: ({ metric, passAt }) => (metric ? { passAt: passAt ?? "" } : { metric: "recall" }),
  toConfig: ({ metric, k, idPath, relevantPath, passAt }) => ({
    metric,
    ...withoutBlanks({ k, idPath, relevantPath, passAt }),
  }),
};
