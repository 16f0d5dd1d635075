import { ListPlus } from "lucide-react";
import { useState } from "react";
import { useDraftState } from "@/components/data/use-draft-state";
import type { RequestInput } from "@/lib/actions/requests";
import { useOnce } from "../data/use-once";
import { useRequest, useRequestQuery } from "../data/use-request";
import { useCan } from "../shell/viewer";
import { Button } from "../ui/button";
import { Callout, ErrorCallout } from "../ui/callout";
import { Card } from "../ui/card";
import { LabelledSelect, LabelledTextarea } from "../ui/labelled";

interface Props {
  from: RequestInput<"addToDataset">["from"];
  /** The default expected answer: a correction if there is one, or else the output. */
  answer: string;
}

export function AddToDataset(props: Props) {
  const [isOpen, setOpen] = useState(false);
  if (!useCan("evaluation.manage")) return null;
  if (isOpen) return <AddForm {...props} onClose={() => setOpen(false)} />;

  return (
    <Button variant="ghost" className="justify-self-start" icon={<ListPlus />} onClick={() => setOpen(true)}>
      Add to dataset
    </Button>
  );
}

function AddForm({ from, answer, onClose }: Props & { onClose(): void }) {
  const request = useRequest();
  const { data: datasets = [], error } = useRequestQuery("listDatasetChoices", { withEmpty: true });
  const [datasetId, setDatasetId] = useState("");
  const [typed, setTyped] = useDraftState<string>(`expected answer ${JSON.stringify(from)}`);
  const expected = typed ?? answer;
  const add = useOnce({
    mutationFn: (expected: string) => request("addToDataset", { from, datasetId, expected }),
  });
  const added = add.variables === expected ? add.data : undefined;

  function close() {
    setTyped(null);
    onClose();
  }

  return (
    <Card
      role="group"
      aria-label="Add to dataset"
      className="grid grid-cols-1 gap-3 p-3"
      onChange={() => add.reset()}
    >
      <LabelledSelect
        label="Dataset"
        hint="If the case is there already, only its expected answer changes."
        value={datasetId}
        onValue={setDatasetId}
        blank="Choose…"
        items={datasets}
      />
      <LabelledTextarea label="Expected answer" value={expected} onValue={setTyped} />
      <ErrorCallout error={add.error ?? error} />
      {added && (
        <Callout tone="good">
          {added.isNew ? "Added" : "Updated"} {added.caseId}. The dataset is at version {added.version}.
        </Callout>
      )}
      <div className="flex gap-2">
        <Button
          variant="primary"
          disabled={!datasetId || !!added}
          busy={add.isPending}
          onClick={() => add.mutate(expected)}
        >
          Add
        </Button>
        <Button onClick={close}>Close</Button>
      </div>
    </Card>
  );
}
