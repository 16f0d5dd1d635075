import { z } from "zod";
import { id, name } from "../../values/schemas";
import { agentKind } from "./kind";

export const recordedType = z.enum(["boolean", "integer", "decimal"]);

export type RecordedType = z.output<typeof recordedType>;

/** A column of a recorded file that could be taken as a score. */
export interface ScoreColumn {
  name: string;
  /** The types that all its values fit, the narrowest first. */
  types: RecordedType[];
}

export function hasColumnFor(
  columns: ScoreColumn[],
  { name, type }: { name: string; type: string },
): boolean {
  return columns.some((column) => column.name === name && column.types.some((fits) => fits === type));
}

const recordedScore = z.union([
  recordedType,
  z.strictObject({ type: recordedType, direction: z.enum(["higher", "lower"]) }),
]);

const schema = z.strictObject({
  kind: z.literal("recorded"),
  /** An upload's id. */
  file: z.string("Choose a file of outputs.").min(1, "Choose a file of outputs.").pipe(id),
  /** The file's columns to take as scores. */
  scores: z.record(name, recordedScore).optional(),
});

export const recorded = agentKind({
  label: "Recorded",
  schema,
  suiteSchema: schema.extend({ file: z.string().min(1) }),
  traits: ({ file, scores = {} }) => ({
    gives: {},
    outputsFile: file,
    scoreColumns: Object.entries(scores).map(([name, score]) => ({
      name,
      min: null,
      max: null,
      passAt: null,
      ...(typeof score === "string" ? { type: score, direction: "higher" as const } : score),
    })),
  }),
});
