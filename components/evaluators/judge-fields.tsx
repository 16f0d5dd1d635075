import type { ConnectionChoice } from "@/lib/actions/views";
import { ModelFields } from "../connections/model-fields";
import { Panel } from "../ui/card";
import { TextareaField, TextField } from "../ui/form";

export function JudgeFields({ connections }: { connections: ConnectionChoice[] }) {
  return (
    <Panel title="Model and criteria">
      <ModelFields connections={connections} from="evaluator" />
      <TextareaField
        name="config.rubric"
        label="Rubric"
        placeholder="The output answers the question, and agrees with the expected answer."
      />
      <TextareaField name="config.checklist" label="Checklist" optional hint="One point on each line." />
      <TextField
        name="config.passAt"
        label="Pass mark"
        numeric
        className="sm:w-1/2"
        hint="A score of this or more passes."
      />
    </Panel>
  );
}

export function JudgeHelp() {
  return (
    <Panel title="How a judge works">
      <ul className="grid list-disc gap-2 pl-4 text-muted">
        <li>
          It is shown your criteria, the case&apos;s input and expected answer, any retrieved context, and the
          output.
        </li>
        <li>It gives a reason and a score from 0 to 100. Each output costs one call.</li>
        <li>A reply that cannot be read counts as a grading error, never as 0.</li>
      </ul>
    </Panel>
  );
}
