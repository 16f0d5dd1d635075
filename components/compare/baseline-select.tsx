"use client";

import type { BaselineChoice } from "@/lib/actions/views";
import { agentLabel } from "../experiments/wording";
import { ParamSelect } from "../ui/param-select";
import { useTimeFormat } from "../ui/time";

export function BaselineSelect({ value, choices }: { value: string | undefined; choices: BaselineChoice[] }) {
  const format = useTimeFormat();
  const options = choices.map(({ id, agentName, snapshotNumber, createdAt }) => ({
    value: id,
    label: `Against ${agentLabel({ name: agentName, snapshotNumber })}, ${format(createdAt, { second: "2-digit", year: undefined })}`,
  }));
  const isListed = choices.some(({ id }) => id === value);

  return (
    <ParamSelect
      param="baseline"
      label="Baseline"
      className="w-76 sm:w-88"
      value={value ?? ""}
      options={isListed ? options : [{ value: value ?? "", label: "Choose a baseline…" }, ...options]}
    />
  );
}
