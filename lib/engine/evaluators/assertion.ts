import { specField } from "@/lib/core/case-spec";
import { forField, invalid, messageOf } from "@/lib/core/errors";
import { asText, type Json } from "@/lib/core/json";
import { takesValueToFind, type CheckName } from "@/lib/core/schemas/assertion";
import type { EvaluatorConfigOf } from "@/lib/core/schemas/evaluator";
import { plural } from "@/lib/core/text";
import { isBlank } from "@/lib/files/table";
import { compileValue, MissingFieldError } from "../template";
import {
  mentions,
  mentionsInOrder,
  proposes,
  proposesInOrder,
  ran,
  skillBeforeWrite,
  skillUsed,
} from "./checks/behaviour";
import type { Check, Test } from "./checks/check";
import { contains } from "./checks/contains";
import { equals } from "./checks/equals";
import { validates, workspaceMatches, workspaceUnchanged } from "./checks/files";
import { json } from "./checks/json";
import { cost, latency, tokens } from "./checks/limits";
import { number } from "./checks/number";
import { regex } from "./checks/regex";
import { count, exists, order } from "./checks/structure";
import { toolArguments, toolCalled, toolOrder } from "./checks/tool-calls";
import type { LocalEvaluator } from "./evaluator";
import { isFromReply, scopeOf, type Sample } from "./sample";
import { compileSelection } from "./selection";

type Config = EvaluatorConfigOf<"assertion">;

/** Every one of the case's own checks must pass. */
const caseChecks: Check = () => () => (_, sample) => {
  const configs = specField(sample.case, "checks") ?? [];
  if (configs.length === 0) throw new MissingFieldError("checks");

  const failed = configs.flatMap((config, index) => {
    try {
      const grade = assertion(config).grade(sample);
      return grade.status === "graded" && grade.value === 1
        ? []
        : `${config.not ? "not " : ""}${config.check}: ${grade.comment}`;
    } catch (error) {
      // The case asked for this check, so what it lacks for it is a fault, not a reason to skip it.
      if (error instanceof MissingFieldError && isFromReply(error.variable)) throw error;
      throw invalid(`Its check ${index + 1} cannot be used. ${messageOf(error)}`);
    }
  });
  return {
    holds: failed.length === 0,
    fact: failed.join("\n") || `It passes ${plural(configs.length, "check")}.`,
  };
};

const CHECKS: Record<CheckName, Check> = {
  caseChecks,
  exists,
  count,
  order,
  skillUsed,
  skillBeforeWrite,
  mentions,
  mentionsInOrder,
  proposes,
  proposesInOrder,
  ran,
  workspaceUnchanged,
  workspaceMatches,
  validates,
  equals,
  contains,
  regex,
  number,
  json,
  toolCalled,
  toolOrder,
  toolArguments,
  latency,
  tokens,
  cost,
};

export function assertion(config: Config): LocalEvaluator {
  const testFor = compileTest(config);
  const select = compileSelection(config);

  return {
    endpoint: null,
    grade(sample) {
      const test = testFor(sample);
      const selection = select(sample);
      // With nothing to look at, the check fails whichever way round it is, unless that is just what it asks.
      if ("lack" in selection)
        return {
          status: "graded",
          value: Number(config.check === "exists" && !!config.not && !!selection.isAbsent),
          comment: selection.lack,
        };

      const { holds, fact } = test(selection.subject, sample);
      return { status: "graded", value: Number(holds !== Boolean(config.not)), comment: fact };
    },
  };
}

function compileTest(config: Config): (sample: Sample) => Test {
  const check = CHECKS[config.check](config);
  const source = takesValueToFind(config.check) ? asText(config.value ?? "{{expected}}") : "";

  if (!isTemplate(source)) {
    const test = forField("value", () => check(source));
    return () => test;
  }

  const compile = (item: string) => compileWanted(item, config.check);
  if (!Array.isArray(config.value)) {
    const render = compile(source);
    return (sample) => check(render(sample));
  }
  const items = config.value.map((item) => (isTemplate(item) ? compile(String(item)) : () => item));
  return (sample) => check(asText(items.flatMap((render): Json => render(sample))));
}

const isTemplate = (value: Json) => typeof value === "string" && /\{[{%]/.test(value);

function compileWanted(source: string, check: CheckName): (sample: Sample) => Json {
  const render = forField("value", () => compileValue(source, check === "regex" ? "pattern" : "text"));
  return (sample) => {
    const wanted = render(scopeOf(sample));
    // Every output contains the empty text, so a blank cell would be a free pass.
    if (check !== "equals" && isBlank(wanted))
      throw new MissingFieldError(source.replace(/^\{\{\s*|\s*\}\}$/g, ""));
    return wanted;
  };
}
