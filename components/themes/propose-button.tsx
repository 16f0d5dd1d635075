"use client";

import { Sparkles } from "lucide-react";
import { useRouter } from "next/navigation";
import { useState } from "react";
import { toast } from "sonner";
import type { RequestInput } from "@/lib/actions/requests";
import { formatCount, plural } from "@/lib/core/values/text";
import { useRequest, useRequestQuery } from "../data/use-request";
import { useRequestKey } from "../data/use-request-key";
import { describeEstimate } from "../experiments/wording";
import { Button } from "../ui/button";
import { ErrorCallout } from "../ui/callout";
import { Facts } from "../ui/facts";
import { LabelledSelect } from "../ui/labelled";
import { LazyPromptDialog } from "../ui/lazy-prompt-dialog";
import { Loading } from "../ui/spinner";

export function ProposeButton() {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <Button icon={<Sparkles />} onClick={() => setOpen(true)}>
        Propose themes
      </Button>
      {isOpen && <ProposeDialog onClose={() => setOpen(false)} />}
    </>
  );
}

type Model = RequestInput<"checkThemeProposal">["model"];

function ProposeDialog({ onClose }: { onClose(): void }) {
  const router = useRouter();
  const request = useRequest();
  const [chosen, setChosen] = useState<Model>();
  const { data: connections = [] } = useRequestQuery("listConnectionChoices", {});
  const { data, error, isFetching } = useRequestQuery("checkThemeProposal", { model: chosen }, { gcTime: 0 });
  const propose = useRequestKey("themes", (input: RequestInput<"proposeThemes">) =>
    request("proposeThemes", input),
  );
  const models = connections.flatMap(({ id: connection, name, models: names }) =>
    names.map((model) => ({ id: JSON.stringify({ connection, model }), name: `${model}, on ${name}` })),
  );

  async function submit() {
    const { themes } = await propose({ model: data?.model });
    toast(themes > 0 ? `The model proposed ${plural(themes, "theme")}` : "The model found no theme");
    router.refresh();
  }

  return (
    <LazyPromptDialog
      title="Have a model propose themes"
      confirm="Propose"
      disabled={isFetching || !data}
      onSubmit={submit}
      onClose={onClose}
    >
      <p className="text-muted">
        It reads the latest notes, and judges&apos; reasons for failing, on outputs that have no theme yet.
      </p>
      {models.length > 0 && (
        <LabelledSelect
          label="Model"
          value={JSON.stringify(chosen ?? data?.model) ?? ""}
          onValue={(value) => setChosen(JSON.parse(value) as Model)}
          items={models}
        />
      )}
      <ErrorCallout error={error} />
      {data ? (
        <Facts
          items={{
            Notes: formatCount(data.notes),
            Reasons: formatCount(data.reasons),
            Cost: describeEstimate(data.estimate),
          }}
        />
      ) : (
        !error && <Loading />
      )}
    </LazyPromptDialog>
  );
}
