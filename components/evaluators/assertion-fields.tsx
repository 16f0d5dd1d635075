import { useFormContext, useWatch } from "react-hook-form";
import {
  CHECK_NAMES,
  describeCheck,
  ignoresCaseByDefault,
  isTextCheck,
  takesIgnoreCase,
  type CheckName,
} from "@/lib/core/evaluator/checks";
import { Panel } from "../ui/card";
import type { FieldLook } from "../ui/field";
import { CheckboxField, SelectField, TextareaField, TextField } from "../ui/form-fields";

export const EXPECTED = "{{expected}}";

const TEXT = {
  label: "Value",
  hint: `Fixed text, or {{expected}} for each case's own answer. Of a list such as ["a", "b"], any will do.`,
};
const TOOL = {
  label: "Tool",
  hint: "Its name, several with commas between them, or a field such as {{metadata.tool}}.",
};
const LIMIT = { label: "Limit" };

const LIST = { label: "Values", hint: 'One, or a list such as ["first", "second"].' };

const CHECKS: Record<CheckName, { hint: string; value?: FieldLook }> = {
  equals: { hint: "Space around the text does not count.", value: TEXT },
  contains: { hint: "The text may be anywhere in the output.", value: TEXT },
  regex: { hint: "A regular expression in RE2 syntax.", value: TEXT },
  number: { hint: "Thousands commas, a currency sign and a full stop after it do not count.", value: TEXT },
  json: { hint: "The whole output must be JSON." },
  containsJson: { hint: "It may stand in prose or in a code fence." },
  exists: { hint: "A file, a field, or a match of a pattern." },
  count: { hint: "Of a list, an object's keys, a pattern's matches, or the files that match." },
  order: { hint: "Other items may come in between.", value: LIST },
  skillUsed: { hint: "By the Skill tool, or by reading its SKILL.md.", value: LIST },
  skillBeforeWrite: { hint: "Before the first call that changes a file.", value: LIST },
  mentions: { hint: "In anything that the agent says.", value: LIST },
  mentionsInOrder: { hint: "By where each is first said.", value: LIST },
  proposes: { hint: "“Do not run it” proposes nothing.", value: LIST },
  proposesInOrder: { hint: "By where each is first proposed.", value: LIST },
  ran: { hint: "Regular expressions, for its shell commands and its calls of stand-ins.", value: LIST },
  workspaceUnchanged: { hint: "For a suite's agent that has a workspace." },
  workspaceMatches: { hint: "Every file of the case's expectedWorkspace must be there as given." },
  validates: { hint: "For a run with --backend-validation preview." },
  toolCalled: { hint: "A call that was blocked counts too.", value: TOOL },
  toolOrder: {
    hint: "Other calls may come in between.",
    value: { label: "Tools", hint: "Their names, with commas between them." },
  },
  toolArguments: { hint: "An agent that never calls the tool passes.", value: TOOL },
  latency: { hint: "Of all the attempt's calls, without waits.", value: LIMIT },
  tokens: { hint: "Input and output together.", value: LIMIT },
  caseChecks: { hint: "Those in its checks column. A case that has none is skipped." },
  cost: { hint: "Of the attempt, without its grading.", value: LIMIT },
};

export function AssertionFields() {
  const { setValue } = useFormContext();
  const check: CheckName = useWatch({ name: "config.check" });
  const extract: string | undefined = useWatch({ name: "config.extract" });
  const { hint, value } = CHECKS[check];

  function choose(next: CheckName) {
    if (CHECKS[next].value !== value) setValue("config.value", isTextCheck(next) ? EXPECTED : "");
    if (ignoresCaseByDefault(next) !== ignoresCaseByDefault(check))
      setValue("config.ignoreCase", ignoresCaseByDefault(next));
  }

  return (
    <>
      <Panel title="What passes">
        <div className="grid gap-4 sm:grid-cols-2">
          <SelectField
            name="config.check"
            label="Check"
            hint={hint}
            onInput={({ currentTarget }) => choose(currentTarget.value as CheckName)}
            labels={CHECK_NAMES}
          />
          {value && <TextField name="config.value" mono {...value} />}
          {check === "number" && (
            <TextField
              name="config.tolerance"
              label="Tolerance"
              optional
              numeric
              hint="How far off still passes."
            />
          )}
          {check === "count" && <TextField name="config.min" label="At least" optional numeric />}
          {check === "count" && <TextField name="config.max" label="At most" optional numeric />}
          {check === "toolArguments" && <ArgumentRules />}
        </div>
        {describeCheck(check).takesSchema && (
          <TextareaField
            name="config.schema"
            label="JSON Schema"
            optional
            mono
            placeholder={'{"type": "object", "required": ["answer"]}'}
          />
        )}
        <div className="flex flex-wrap gap-x-6">
          {takesIgnoreCase({ check, extract }) && (
            <CheckboxField name="config.ignoreCase">Ignore upper and lower case</CheckboxField>
          )}
          <CheckboxField name="config.not">Pass when this is not so</CheckboxField>
        </div>
      </Panel>
      {isTextCheck(check) && <OutputPart />}
    </>
  );
}

function ArgumentRules() {
  return (
    <>
      <TextField name="config.argument" label="Argument" mono placeholder="path, or files[*].path" />
      <TextField name="config.pattern" label="Must match the pattern" optional mono />
      <TextareaField
        name="config.allowedPrefixes"
        label="Allowed prefixes"
        optional
        mono
        hint="One on each line."
      />
      <TextareaField
        name="config.forbiddenPrefixes"
        label="Forbidden prefixes"
        optional
        mono
        hint="One on each line."
      />
    </>
  );
}

const SOURCES = { output: "The output", context: "The retrieved context", toolResult: "A tool's result" };

function OutputPart() {
  const source: keyof typeof SOURCES = useWatch({ name: "config.source" });
  return (
    <Panel
      title="What it looks at"
      hint="Leave the rest empty to check all of it. Without the part that you name, it fails."
    >
      <div className="grid gap-4 sm:grid-cols-2">
        <SelectField name="config.source" label="Source" labels={SOURCES} />
        {source === "toolResult" && (
          <TextField
            name="config.tool"
            label="Of the tool"
            optional
            mono
            hint="One of its calls must pass."
          />
        )}
        <TextField name="config.path" label="JSON field" optional mono placeholder="result.total" />
        <TextField
          name="config.extract"
          label="Extract with a pattern"
          optional
          mono
          placeholder="Answer: (.*)"
          hint="What the first pair of brackets holds, in the last match."
        />
        {source === "output" && (
          <TextField
            name="config.file"
            label="File of the workspace"
            optional
            mono
            placeholder="src/**/*.ts"
            hint="For a suite's coding agent: is checked in place of the output."
          />
        )}
      </div>
    </Panel>
  );
}
