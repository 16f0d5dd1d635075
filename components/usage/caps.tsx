"use client";

import { toast } from "sonner";
import { setCapsAction } from "@/lib/actions/spend";
import type { UsageView } from "@/lib/actions/views";
import { capsInput } from "@/lib/core/spend/schema";
import { CAP_NAMES } from "@/lib/core/spend/spend";
import { formatUsd } from "@/lib/core/values/format";
import { useAction } from "../data/use-action";
import { useCan } from "../shell/viewer";
import { Callout } from "../ui/callout";
import { Panel } from "../ui/card";
import { Form, SubmitButton, useSchemaForm } from "../ui/form";
import { FormError, TextField } from "../ui/form-fields";
import { Meter } from "../ui/meter";

const FIELDS = [
  { cap: "budget", name: "budgetUsd", label: "Monthly budget in USD", hint: "For every call." },
  {
    cap: "judge",
    name: "judgeCapUsd",
    label: "Monthly judge cap in USD",
    hint: "For evaluators' calls, which count towards the budget too.",
  },
] as const;

export function Caps({
  allowances,
  reached,
  groupCallLimit,
  capsVersion,
}: Pick<UsageView, "allowances" | "reached" | "groupCallLimit" | "capsVersion">) {
  const save = useAction(setCapsAction);
  const canEdit = useCan("team.manage");
  const form = useSchemaForm(capsInput, {
    groupCallLimit,
    budgetUsd: allowances.budget.cap ?? undefined,
    judgeCapUsd: allowances.judge.cap ?? undefined,
  });

  return (
    <Form
      form={form}
      draft={{ name: "caps", version: capsVersion }}
      disabled={!canEdit}
      onSubmit={(caps) => save(caps).then(() => toast("Caps saved"))}
    >
      <Panel
        title="Caps"
        hint="At a cap, calls in flight finish and the rest wait, until it is raised or the month ends."
      >
        {reached && <Callout tone="warn">The {CAP_NAMES[reached]} is used up.</Callout>}
        {FIELDS.map(({ cap: key, ...field }) => {
          const { cap, spent } = allowances[key];
          return (
            <div key={key} className="grid grid-cols-1 gap-2">
              <TextField {...field} numeric unit="$" placeholder="No cap" />
              {cap !== null && (
                <div className="flex items-center gap-3 text-xs text-muted">
                  <Meter value={cap === 0 ? 1 : spent / cap} of={1} className="flex-1" /> {formatUsd(spent)}{" "}
                  of {formatUsd(cap)} this month
                </div>
              )}
            </div>
          );
        })}
        <TextField
          name="groupCallLimit"
          label="Calls for one group"
          numeric
          hint="Above this, the console asks before it launches several agents together, and a token is refused."
        />
        <FormError />
        {canEdit && <SubmitButton className="justify-self-start">Save caps</SubmitButton>}
      </Panel>
    </Form>
  );
}
