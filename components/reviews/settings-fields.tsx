import { useController } from "react-hook-form";
import type { ReviewChoices } from "@/lib/actions/views";
import { Allowed, usePaths } from "../shell/viewer";
import { Panel } from "../ui/card";
import { CheckboxField, TextareaField, TextField } from "../ui/form-fields";
import { Checkbox } from "../ui/inputs";
import { Link } from "../ui/link";
import { toggled } from "../ui/toggled";

export function AboutFields() {
  return (
    <Panel title="Review" hint="Reviewers see both of these, so in a blind review name no agent.">
      <TextField name="name" label="Name" />
      <TextareaField
        name="guidelines"
        label="Guidelines"
        optional
        hint="What a good answer is. Markdown works."
      />
    </Panel>
  );
}

export function TraceField() {
  return <CheckboxField name="showTrace">Let them open the whole trace</CheckboxField>;
}

export function ReviewerFields({ members }: Pick<ReviewChoices, "members">) {
  const paths = usePaths();
  const { field } = useController<{ reviewerIds: string[] }>({ name: "reviewerIds" });
  const chosen = [field.value].flat();

  const invite = (
    <Allowed to="team.manage">
      <Link href={paths.list("members")} target="_blank" className="whitespace-nowrap link">
        Invite people
      </Link>
    </Allowed>
  );
  return (
    <Panel title="Reviewers" hint="Scenarios are dealt among whoever is labelling." action={invite}>
      <div className="max-h-60 divide-y overflow-y-auto rounded-md border">
        {members.map(({ userId, name, role }) => (
          <Checkbox
            key={userId}
            className="px-3 py-2 hover:bg-raised"
            checked={chosen.includes(userId)}
            onChange={() => field.onChange(toggled(chosen, userId))}
          >
            <span className="min-w-0 font-medium wrap-anywhere">{name}</span>{" "}
            <span className="text-muted">{role}</span>
          </Checkbox>
        ))}
      </div>
      <TextField
        name="labelsPerScenario"
        label="Labels for each scenario"
        numeric
        hint="Two or more show how far reviewers agree."
      />
    </Panel>
  );
}
