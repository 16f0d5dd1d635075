import { useFormContext, useWatch } from "react-hook-form";
import type { UploadView } from "@/lib/actions/views";
import type { RecordedType, ScoreColumn } from "@/lib/core/agent/kinds/recorded";
import type { AgentConfigOf } from "@/lib/core/agent/schema";
import { FILE_FORMATS } from "@/lib/core/dataset/import";
import { plural } from "@/lib/core/values/text";
import { baseName, copyToMemory } from "../../data/read-file";
import { useOnce } from "../../data/use-once";
import { useRequest } from "../../data/use-request";
import { Callout, ErrorCallout } from "../../ui/callout";
import { Panel } from "../../ui/card";
import { FileDrop } from "../../ui/file-drop";
import { withoutBlanks } from "../../ui/form";
import { FormError } from "../../ui/form-fields";
import { LabelledSelect } from "../../ui/labelled";
import type { KindForm } from "./kind-form";

type Scores = NonNullable<AgentConfigOf<"recorded">["scores"]>;

const MEANINGS: Record<RecordedType, Record<"higher" | "lower", string>> = {
  boolean: { higher: "True or 1 passes", lower: "False or 0 passes" },
  integer: { higher: "Whole number, higher is better", lower: "Whole number, lower is better" },
  decimal: { higher: "Number, higher is better", lower: "Number, lower is better" },
};

function Fields() {
  const request = useRequest();
  const { setValue, getValues, clearErrors } = useFormContext();
  const upload: UploadView | null = useWatch({ name: "upload" });

  const send = useOnce({
    mutationFn: async (file: File) => request("uploadOutputs", {}, { file: await copyToMemory(file) }),
    onSuccess(sent) {
      const kept = Object.entries(getValues("config.scores") ?? {}).filter(([name]) =>
        sent.scoreColumns.some((column) => column.name === name),
      );
      setValue("config.scores", Object.fromEntries(kept));
      setValue("config.file", sent.id);
      if (!getValues("name")) setValue("name", baseName(sent.fileName));
      setValue("upload", sent);
      clearErrors();
    },
  });

  const contents =
    upload && `${plural(upload.rowCount, "output")}, ${plural(upload.repetitions, "repetition")}`;
  return (
    <Panel title="Outputs">
      <FileDrop
        label="File of outputs"
        hint={contents ?? `${FILE_FORMATS}, up to 16 MiB.`}
        chosen={upload?.fileName}
        busy={send.isPending}
        onChoose={send.mutate}
      />
      {send.error ? <ErrorCallout error={send.error} /> : <FormError name="config.file" />}
      {send.data?.notes.map((note) => (
        <Callout key={note}>{note}</Callout>
      ))}
      <div className="grid gap-4 empty:hidden sm:grid-cols-2">
        {upload?.scoreColumns.map((column) => (
          <ScoreChoice key={column.name} column={column} />
        ))}
      </div>
    </Panel>
  );
}

function ScoreChoice({ column: { name, types } }: { column: ScoreColumn }) {
  const { setValue } = useFormContext();
  const scores = new Map(Object.entries<Scores[string]>(useWatch({ name: "config.scores" }) ?? {}));
  const current = scores.get(name);
  const options = types.flatMap((type) =>
    (["higher", "lower"] as const).map((direction) => ({ type, direction })),
  );

  const { type, direction } =
    typeof current === "string" ? { type: current, direction: "higher" } : (current ?? {});
  const chosen = options.findIndex((option) => option.type === type && option.direction === direction);

  function choose(option: (typeof options)[number] | undefined) {
    const others = [...scores].filter(([column]) => column !== name);
    setValue("config.scores", Object.fromEntries(option ? [...others, [name, option]] : others));
  }

  return (
    <LabelledSelect
      label={`Column ${name}`}
      value={chosen}
      onChange={(event) => choose(options[Number(event.target.value)])}
    >
      <option value={-1}>Not a score</option>
      {options.map((option, index) => (
        <option key={index} value={index}>
          {MEANINGS[option.type][option.direction]}
        </option>
      ))}
    </LabelledSelect>
  );
}

const COLUMNS = {
  id: "The id of the case that the row answers.",
  output: "What the agent said. A case without one counts as failed.",
  repetition: "Optional. Counts from 1 where a case was answered several times.",
  context: "Optional. What the agent retrieved.",
  toolCalls: "Optional. A list of names, arguments and results.",
};

function Help() {
  return (
    <Panel
      title="The file's columns"
      hint="Any other column of numbers, or of true and false, can be taken as a score."
    >
      <dl className="grid grid-cols-[auto_1fr] items-baseline gap-x-4 gap-y-2">
        {Object.entries(COLUMNS).map(([name, meaning]) => (
          <div key={name} className="contents">
            <dt className="font-mono text-xs">{name}</dt>
            <dd className="text-muted">{meaning}</dd>
          </div>
        ))}
      </dl>
    </Panel>
  );
}

export const recorded: KindForm<AgentConfigOf<"recorded">> = {
  hint: "A file of outputs",
  help: <Help />,
  Fields,
  toConfig: ({ file, scores = {} }) =>
    withoutBlanks({ file, scores: Object.keys(scores).length > 0 && scores }),
};
