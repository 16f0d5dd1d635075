import { CheckBadge } from "@/components/evaluators/check-badge";
import { Badge, SampleBadge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Checkbox } from "@/components/ui/inputs";
import type { EvaluatorChoice } from "@/lib/actions/views";
import type { Chosen, LaunchDraft } from "./launch-draft";

interface Props {
  evaluators: EvaluatorChoice[];
  draft: LaunchDraft;
  onChange(part: Chosen): void;
}

export function EvaluatorChoices({ evaluators, draft, onChange }: Props) {
  const { evaluatorIds, evaluatorVersions, isPrimaryGuessed } = draft;
  const choose = (ids: string[]) => onChange({ evaluatorIds: ids, isPrimaryGuessed: false });
  const without = (id: string) => evaluatorIds.filter((other) => other !== id);
  const putFirst = (id: string) => choose([id, ...without(id)]);

  function toggle(id: string, isOn: boolean) {
    if (!isOn) choose(without(id));
    else if (isPrimaryGuessed) putFirst(id);
    else choose([...evaluatorIds, id]);
  }

  return (
    <ul className="max-h-96 divide-y overflow-y-auto rounded-md border empty:hidden">
      {evaluators.map(({ id, name, description, sample, judgeCheck, version }) => (
        <li key={id} className="flex items-center hover:bg-raised">
          <Checkbox
            className="min-w-0 flex-1 gap-3 px-3 py-2"
            checked={evaluatorIds.includes(id)}
            onValue={(isOn) => toggle(id, isOn)}
          >
            <span className="flex min-w-0 flex-1 flex-wrap items-center gap-x-2 wrap-anywhere">
              <span className="font-medium">{name}</span>
              <span className="order-last line-clamp-1 basis-full text-xs text-muted">
                {(evaluatorVersions[id] ?? version) === version
                  ? description
                  : `Version ${evaluatorVersions[id]} of ${version}`}
              </span>
              <CheckBadge judgeCheck={judgeCheck} />
              <SampleBadge sample={sample} />
              {evaluatorIds[0] === id && <Badge tone="accent">Primary</Badge>}
            </span>
          </Checkbox>
          {evaluatorIds.indexOf(id) > 0 && (
            <Button
              variant="ghost"
              className="mr-1"
              aria-label={`Make primary: ${name}`}
              onClick={() => putFirst(id)}
            >
              Make primary
            </Button>
          )}
        </li>
      ))}
    </ul>
  );
}
