import type { ConnectionChoice } from "@/lib/actions/views";
import { asText } from "@/lib/core/json";
import type { EvaluatorConfig, EvaluatorConfigOf, EvaluatorKind } from "@/lib/core/schemas/evaluator";
import { defaultModel, modelSettingsOf } from "../connections/model-fields";
import { filledIn } from "../ui/form";

type Fields<Kind extends EvaluatorKind> = Partial<
  Omit<EvaluatorConfigOf<Kind>, "kind" | "schema" | "checklist" | "value">
>;

/** The form keeps the fields of every kind, so that switching kinds loses nothing that was typed. */
export interface EvaluatorValues {
  name: string;
  config: { kind: EvaluatorKind; value: string; schema: string; checklist: string } & Fields<"assertion"> &
    Fields<"judge">;
}

const EXPECTED = "{{expected}}";

export function evaluatorValues(
  saved: { name: string; config: EvaluatorConfig } | undefined,
  connections: ConnectionChoice[],
): EvaluatorValues {
  const config = saved?.config;
  const assertion = config?.kind === "assertion" ? config : undefined;
  return {
    name: saved?.name ?? "",
    config: {
      kind: "assertion",
      check: "equals",
      model: defaultModel(connections),
      passAt: 80,
      ...config,
      value: String(assertion?.value ?? EXPECTED),
      schema: asText(assertion?.schema ?? "", 2),
      checklist: (config?.kind === "judge" && config.checklist?.join("\n")) || "",
    },
  };
}

export function configInput(config: EvaluatorValues["config"]) {
  const { kind, check, value, not, ignoreCase, extract, path, tolerance, schema, rubric, passAt } = config;
  if (kind === "judge") {
    const checklist = config.checklist.split("\n").flatMap((line) => line.trim() || []);
    return {
      kind,
      ...modelSettingsOf(config),
      ...filledIn({ rubric, passAt, checklist: checklist.length > 0 && checklist }),
    };
  }

  return {
    kind,
    check,
    ...(check === "json" || value === EXPECTED ? {} : { value }),
    ...filledIn({
      not,
      ignoreCase,
      extract,
      path,
      tolerance: check === "number" && tolerance,
      schema: check === "json" && schema,
    }),
  };
}
