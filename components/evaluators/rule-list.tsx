"use client";

import { Plus, X } from "lucide-react";
import { setRuleAction } from "@/lib/actions/evaluators";
import type { RuleRow } from "@/lib/actions/views";
import { useActionButton } from "../data/use-action";
import { useCan } from "../shell/viewer";
import { Button } from "../ui/button";
import { Panel } from "../ui/card";
import { Menu } from "../ui/menu";
import { Spinner } from "../ui/spinner";

interface Props {
  evaluatorId: string;
  on: "dataset" | "agent";
  targets: { id: string; name: string }[];
  rules: RuleRow[];
}

const TITLES = { dataset: "On these datasets", agent: "Of these agents" };

export function RuleList({ evaluatorId, on, targets, rules }: Props) {
  const canEdit = useCan("evaluation.manage");
  const set = useActionButton(setRuleAction);
  const ruled = rules.flatMap((rule) => rule[on] ?? []);
  const others = targets.filter(({ id }) => !ruled.some((target) => target.id === id));

  return (
    <Panel title={TITLES[on]} action={set.isPending && <Spinner />}>
      {ruled.length === 0 && <p className="text-muted">None.</p>}
      <ul className="divide-y rounded-md border empty:hidden">
        {ruled.map(({ id, name }) => (
          <li key={id} className="flex min-h-10 items-center gap-2 py-1 pr-1 pl-3">
            <span className="min-w-0 flex-1 font-medium wrap-anywhere">{name}</span>
            {canEdit && (
              <Button
                variant="ghost"
                aria-label={`Remove ${name}`}
                icon={<X />}
                onClick={() => set.mutate({ evaluatorId, on, targetId: id, isActive: false })}
              />
            )}
          </li>
        ))}
      </ul>
      {canEdit && others.length > 0 && (
        <div className="justify-self-start">
          <Menu
            items={others.map(({ id, name }) => ({
              label: name,
              onSelect: () => set.mutate({ evaluatorId, on, targetId: id, isActive: true }),
            }))}
          >
            <Button icon={<Plus />}>{on === "dataset" ? "Add a dataset" : "Add an agent"}</Button>
          </Menu>
        </div>
      )}
    </Panel>
  );
}
