import type { TraceFilter } from "@/lib/core/production/filter";
import type { ReviewSource, Sample } from "@/lib/core/review/schema";
import type { Definition, ScoreType } from "@/lib/core/score/scores";
import { optionsInput, optionValues, type OptionValues } from "../../evaluators/options-fields";

/** The form keeps the fields of every type, so that switching types loses nothing that was typed. */
export interface QuestionValues extends OptionValues {
  name: string;
  type: ScoreType;
  direction: Definition["direction"];
  min?: number;
  max?: number;
  passAt?: number;
}

export interface ReviewValues {
  name: string;
  guidelines: string;
  reviewerIds: string[];
  labelsPerScenario: number;
  blind: boolean;
  showExpected: boolean;
  showTrace: boolean;
  questions: QuestionValues[];
  source: {
    kind: ReviewSource["kind"];
    datasetId: string;
    snapshotId: string;
    experimentId: string;
    otherExperimentId: string;
    sample: { by: Exclude<Sample["by"], "cases">; size: number; filter: string; search: string };
    selection: { filter: TraceFilter; by: "all" | "random"; sampleSize: number };
  };
}

export function questionValues({
  name = "",
  type = "boolean",
  direction = "higher",
  min,
  max,
  passAt,
  options = [],
}: Partial<Definition>): QuestionValues {
  return {
    name,
    type,
    direction,
    min: min ?? 1,
    max: max ?? 5,
    passAt: passAt ?? undefined,
    ...optionValues(options),
  };
}

export function questionInput({ name, type, direction, min, max, passAt, options, passing }: QuestionValues) {
  if (type === "text") return { name, type };
  if (type === "boolean") return { name, type, direction };
  if (type === "integer" || type === "decimal") return { name, type, direction, min, max, passAt };
  return {
    name,
    type,
    options: optionsInput({ options, passing: type === "single_choice" ? passing : [] }),
  };
}

function sourceInput({
  kind,
  datasetId,
  snapshotId,
  experimentId,
  otherExperimentId,
  sample: { by, size, filter, search },
  selection,
}: ReviewValues["source"]) {
  const sample = { all: { by }, random: { by, size }, filter: { by, filter, search } }[by];
  return {
    agent: { kind, datasetId, snapshotId },
    experiment: { kind, experimentId, sample },
    pair: { kind, experimentId, otherExperimentId, sample },
    traces: {
      kind,
      selection: {
        filter: selection.filter,
        sampleSize: selection.by === "random" ? selection.sampleSize : undefined,
      },
    },
    file: { kind },
  }[kind];
}

export function reviewInputOf({ source, questions, ...values }: ReviewValues) {
  return {
    ...values,
    showTrace: values.showTrace || source.kind === "traces" || source.kind === "file",
    source: sourceInput(source),
    questions: source.kind === "pair" ? [] : questions.map(questionInput),
  };
}
