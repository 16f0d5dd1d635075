"use client";

import { GitCompareArrows, Play } from "lucide-react";
import { useDraftState } from "@/components/data/use-draft-state";
import type { RequestOutput } from "@/lib/actions/requests";
import { startRunnerJobAction } from "@/lib/actions/runners";
import { MAX_REPETITIONS } from "@/lib/core/experiment/attempts";
import { formatNumber } from "@/lib/core/values/format";
import { useAction, useToastMutation } from "../data/use-action";
import { useRequestKey } from "../data/use-request-key";
import { Button } from "../ui/button";
import { Card } from "../ui/card";
import { LabelledSelect } from "../ui/labelled";

const RUN_COUNTS = [1, 2, 3, 4, 5, 10, MAX_REPETITIONS];

interface Props {
  runner: RequestOutput<"getRunner">;
  onStart(jobId: string): unknown;
}

export function JobForm({ runner, onStart }: Props) {
  const [chosen, setChosen] = useDraftState<Record<string, string>>(`runner ${runner.id}`);
  const startJob = useRequestKey("job", useAction(startRunnerJobAction));
  const start = useToastMutation({ mutationFn: startJob, onSuccess: ({ id }) => onStart(id) });
  const plain = (values: (string | number)[]) => values.map(String).map((id) => ({ id, name: id }));

  const fields = {
    agent: { label: "Agent", options: plain(runner.agents.map(({ agent }) => agent)) },
    caseId: {
      label: "Case",
      options: [{ id: "", name: `All cases (${formatNumber(runner.caseCount)})` }, ...plain(runner.caseIds)],
    },
    runs: { label: "Runs", options: plain(RUN_COUNTS) },
    base: { label: "Base ref", options: plain(runner.refs) },
  };
  // A runner's offer can change while the page is open, so a chosen value may no longer be valid.
  const valueOf = (key: keyof typeof fields) =>
    (fields[key].options.find(({ id }) => id === chosen?.[key]) ?? fields[key].options[0])?.id;
  const request = {
    runnerId: runner.id,
    agent: valueOf("agent") ?? "",
    caseId: valueOf("caseId") || undefined,
    runs: Number(valueOf("runs")),
  };
  const isDisabled = !runner.isOnline || start.isPending;

  return (
    <Card className="flex flex-wrap items-end gap-3 p-4">
      {(Object.keys(fields) as (keyof typeof fields)[])
        .filter((key) => fields[key].options.length > 0)
        .map((key) => (
          <LabelledSelect
            key={key}
            label={fields[key].label}
            className={key === "runs" ? "w-20" : "flex-1 basis-36"}
            value={valueOf(key)}
            onValue={(value) => setChosen({ ...chosen, [key]: value })}
            items={fields[key].options}
          />
        ))}
      <div className="flex gap-2">
        <Button icon={<Play />} disabled={isDisabled} onClick={() => start.mutate(request)}>
          Run
        </Button>
        {runner.refs.length > 0 && (
          <Button
            variant="primary"
            icon={<GitCompareArrows />}
            disabled={isDisabled}
            onClick={() => start.mutate({ ...request, base: valueOf("base") })}
          >
            Compare
          </Button>
        )}
      </div>
    </Card>
  );
}
