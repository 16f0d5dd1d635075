"use client";

import { Scale } from "lucide-react";
import { useState } from "react";
import { useAction } from "@/components/data/use-action";
import { useRequestQuery } from "@/components/data/use-request";
import { useRequestKey } from "@/components/data/use-request-key";
import { Allowed, useCan, usePaths } from "@/components/shell/viewer";
import { Button } from "@/components/ui/button";
import { Callout, ErrorCallout } from "@/components/ui/callout";
import { LabelledSelect } from "@/components/ui/labelled";
import { LazyPromptDialog } from "@/components/ui/lazy-prompt-dialog";
import { TextLink } from "@/components/ui/link";
import { gradeExperimentAction } from "@/lib/actions/experiments";
import { quote } from "@/lib/core/values/text";
import { GradingCheck } from "./grading-check";

interface Props {
  experimentId: string;
  /** If set, only pairwise judges are offered. */
  baselineId?: string;
  /** If set, the dialog offers no choice of evaluator. */
  evaluatorVersionId?: string;
}

export function GradeButton({
  label,
  variant,
  ...props
}: Props & { label?: string; variant?: "ghost" | "primary" }) {
  const [isOpen, setOpen] = useState(false);
  const title = label ?? (props.baselineId ? "Judge side by side" : "Grade again");

  return (
    <Allowed to="evaluation.execute">
      <Button variant={variant} icon={<Scale />} onClick={() => setOpen(true)}>
        {title}
      </Button>
      {isOpen && <GradeDialog {...props} title={title} onClose={() => setOpen(false)} />}
    </Allowed>
  );
}

/** A viewer who may not spend sees what an editor could do, in place of the button. */
export function RemedyButton(props: Props & { label: string }) {
  if (useCan("evaluation.execute")) return <GradeButton {...props} variant="primary" />;
  return <Callout>To fix this, an editor can open this page and press {quote(props.label)}.</Callout>;
}

function GradeDialog({
  title,
  onClose,
  evaluatorVersionId: fixed,
  ...subject
}: Props & { title: string; onClose(): void }) {
  const grade = useRequestKey("grade", useAction(gradeExperimentAction));
  const paths = usePaths();
  const [chosen, setChosen] = useState<string>();

  const evaluators = useRequestQuery("listEvaluatorChoices", {});
  const versions = evaluators.data?.flatMap(({ name, version: latest, versions }) =>
    versions
      .filter(({ isPairwise }) => isPairwise === !!subject.baselineId)
      .map(({ id, number }) => ({
        id,
        name: `${name}, version ${number}${number === latest && latest > 1 ? " (latest)" : ""}`,
      })),
  );
  const evaluatorVersionId = fixed ?? chosen ?? versions?.[0]?.id;
  const plan = evaluatorVersionId ? { ...subject, evaluatorVersionId } : null;
  const check = useRequestQuery("checkGrading", plan);

  return (
    <LazyPromptDialog
      title={title}
      confirm="Grade"
      disabled={!check.data}
      onSubmit={() => plan && grade(plan)}
      onClose={onClose}
    >
      <p className="text-muted">
        This adds a pass over the stored outputs. It calls no agent, and changes no score.
      </p>
      <ErrorCallout error={evaluators.error} />
      {fixed ? null : versions?.length === 0 ? (
        <Callout>
          There is no {subject.baselineId ? "judge that gives the better of two outputs" : "evaluator"} yet.{" "}
          <TextLink href={paths.create("evaluators")}>Add one</TextLink>
        </Callout>
      ) : (
        <LabelledSelect
          label="Evaluator"
          value={evaluatorVersionId}
          onValue={setChosen}
          items={versions ?? []}
        />
      )}
      <GradingCheck check={check} />
    </LazyPromptDialog>
  );
}
