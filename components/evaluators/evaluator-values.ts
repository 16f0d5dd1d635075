import type { ConnectionChoice } from "@/lib/actions/views";
import {
  ignoresCaseByDefault,
  isTextCheck,
  takesIgnoreCase,
  takesValueToFind,
} from "@/lib/core/evaluator/assertion";
import type { EvaluatorConfig, EvaluatorConfigOf, EvaluatorKind } from "@/lib/core/evaluator/schema";
import { asText, tryParseJson } from "@/lib/core/values/json";
import { linesOf } from "@/lib/core/values/text";
import { defaultApp } from "../connections/connection-field";
import { defaultModel, modelSettingsOf } from "../connections/model-fields";
import { withoutBlanks } from "../ui/form";
import { optionsInput, optionValues, type OptionValues } from "./options-fields";

type Fields<Kind extends EvaluatorKind> = Partial<
  Omit<EvaluatorConfigOf<Kind>, "kind" | "options" | keyof Texts>
>;

/** Lists are typed one item to a line. */
type Texts = Record<"value" | "schema" | "checklist" | "allowedPrefixes" | "forbiddenPrefixes", string>;

/** The form keeps the fields of every kind, so that switching kinds loses only the path, the scale and the pass mark. */
export interface EvaluatorValues {
  name: string;
  /** Criteria that were typed, and that a template then replaced. */
  setAside?: Pick<EvaluatorValues["config"], "rubric" | "checklist" | "scale" | "needs">[];
  config: {
    kind: EvaluatorKind;
    connection: string;
    /** An assertion's value may be a list or a number, which its text alone would not say. */
    savedValue?: EvaluatorConfigOf<"assertion">["value"];
  } & Texts &
    OptionValues &
    Fields<"assertion"> &
    Fields<"judge">;
}

export const EXPECTED = "{{expected}}";

/** What is filled in on changing to a kind. */
export const KIND_DEFAULTS = {
  assertion: {},
  judge: { scale: "score", passAt: 80 },
  similarity: { passAt: 0.8 },
  tool: { scale: "boolean", passAt: 80 },
} as const;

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
      connection: defaultApp(connections),
      needs: [],
      ...KIND_DEFAULTS.judge,
      ...config,
      ...optionValues(config && "options" in config ? config.options : []),
      value: asText(assertion?.value ?? EXPECTED),
      savedValue: assertion?.value,
      ignoreCase: assertion ? (assertion.ignoreCase ?? ignoresCaseByDefault(assertion.check)) : false,
      schema: asText(assertion?.schema ?? "", 2),
      allowedPrefixes: assertion?.allowedPrefixes?.join("\n") ?? "",
      forbiddenPrefixes: assertion?.forbiddenPrefixes?.join("\n") ?? "",
      checklist: (config?.kind === "judge" && config.checklist?.join("\n")) || "",
    },
  };
}

const unlessEmpty = <Item>(list: Item[] | false | undefined) => (list && list.length > 0 ? list : undefined);

/** It keeps the type that it was saved with, for as long as its text reads as one. */
function valueOf({ value, savedValue = "" }: EvaluatorValues["config"]) {
  const typed = typeof savedValue === "string" ? undefined : tryParseJson(value);
  // As a number, 3.10 would be saved as 3.1.
  if (typeof typed === "number" && String(typed) !== value.trim()) return value;
  return typeof typed === typeof savedValue && Array.isArray(typed) === Array.isArray(savedValue)
    ? typed
    : value;
}

function assertionInput(config: EvaluatorValues["config"]) {
  const {
    kind,
    check = "equals",
    value,
    not,
    ignoreCase,
    extract,
    path,
    tolerance,
    schema,
    argument,
    pattern,
  } = config;
  // A space at the end of a prefix, as in "rm ", is meant.
  const prefixes = (text: string) => unlessEmpty(text.split("\n").filter((line) => line.trim()));
  const rules = {
    argument,
    pattern,
    allowedPrefixes: prefixes(config.allowedPrefixes),
    forbiddenPrefixes: prefixes(config.forbiddenPrefixes),
  };

  return {
    kind,
    check,
    ...(!takesValueToFind(check) || value === EXPECTED ? {} : { value: valueOf(config) }),
    ...(takesIgnoreCase({ check, extract }) && ignoreCase === !ignoresCaseByDefault(check) && { ignoreCase }),
    ...withoutBlanks({
      not,
      ...(isTextCheck(check) && { extract, path, file: config.file }),
      ...(check === "count" && { min: config.min, max: config.max }),
      ...(check === "toolArguments" && rules),
      tolerance: check === "number" && tolerance,
      schema: check === "json" && schema,
    }),
  };
}

export function configInput(config: EvaluatorValues["config"]) {
  const { kind, model, connection, path, scale, passAt, rubric, checklist, needs, oneOrder } = config;
  const verdict = {
    scale,
    passAt: scale === "score" && passAt,
    options: scale === "choice" && optionsInput(config),
  };

  switch (kind) {
    case "assertion":
      return assertionInput(config);
    case "similarity":
      return { kind, model, passAt };
    case "tool":
      return { kind, connection, ...withoutBlanks({ path, ...verdict }) };
    case "judge": {
      const criteria = { rubric, checklist: unlessEmpty(linesOf(checklist)), needs: unlessEmpty(needs) };
      return {
        kind,
        ...modelSettingsOf(config),
        ...withoutBlanks({ ...criteria, ...verdict, oneOrder: scale === "pairwise" && oneOrder }),
      };
    }
  }
}
