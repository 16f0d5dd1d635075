import { z } from "zod";
import { isJsonNumber, stringifyJson } from "../values/json";
import { jsonDocument, line, template } from "../values/schemas";

/** These look at the output's text, or at a part of it. */
const TEXT_CHECKS = {
  equals: "Equals",
  contains: "Contains",
  regex: "Matches a pattern",
  number: "Is the number",
  json: "Is valid JSON",
  exists: "Is there",
  count: "Has a number of items",
  order: "Has items in order",
} as const;

export const CHECK_NAMES = {
  ...TEXT_CHECKS,
  toolCalled: "Calls the tool",
  toolOrder: "Calls tools in order",
  toolArguments: "Keeps to rules for a tool's argument",
  skillUsed: "Uses the skill",
  skillBeforeWrite: "Uses the skill before it writes",
  mentions: "Mentions",
  mentionsInOrder: "Mentions in order",
  proposes: "Proposes the command",
  proposesInOrder: "Proposes commands in order",
  ran: "Runs a command that matches",
  workspaceUnchanged: "Leaves the workspace unchanged",
  workspaceMatches: "Leaves the expected workspace",
  validates: "Passes the suite's validation",
  latency: "Latency in ms is at most",
  tokens: "Tokens are at most",
  cost: "Cost in USD is at most",
  caseChecks: "Passes the case's own checks",
} as const;

export type CheckName = keyof typeof CHECK_NAMES;

export const isTextCheck = (check: CheckName) => check in TEXT_CHECKS;

/** Whether the check has something to look for. */
export const takesValueToFind = (check: CheckName) =>
  !["json", "exists", "count", "workspaceUnchanged", "workspaceMatches", "validates", "caseChecks"].includes(
    check,
  );

const LIMITS: CheckName[] = ["latency", "tokens", "cost"];

/** Without a pattern to extract with, these compare no letters, or never mind their case. */
const CASELESS: CheckName[] = [
  ...LIMITS,
  "number",
  "json",
  "exists",
  "count",
  "workspaceUnchanged",
  "workspaceMatches",
  "validates",
  "caseChecks",
  "proposes",
  "proposesInOrder",
];

/** These look at what the agent said, where upper and lower case do not count unless a check says so. */
export const ignoresCaseByDefault = (check: CheckName) => /^(mentions|proposes)/.test(check);

/** Whether `ignoreCase` can change what the check finds. */
export const takesIgnoreCase = ({ check, extract }: { check: CheckName; extract?: string }) =>
  !CASELESS.includes(check) || (isTextCheck(check) && !!extract);

/** Stored configurations may have such settings, so the schema takes them, and the evaluator refuses them. */
export function unusedSettings(config: AssertionConfig): string[] {
  const { check, value, ignoreCase, tolerance, schema } = config;
  const unused = {
    value: value !== undefined && !takesValueToFind(check),
    ignoreCase: ignoreCase === !ignoresCaseByDefault(check) && !takesIgnoreCase(config),
    tolerance: tolerance !== undefined && check !== "number",
    schema: schema !== undefined && check !== "json",
  };
  return Object.entries(unused).flatMap(([setting, isUnused]) => (isUnused ? setting : []));
}

/** A stored configuration is plain JSON, so an object or a long number in a value is kept as its text. */
function withJsonAsText(value: unknown): unknown {
  const isPlain = (item: unknown) => typeof item !== "object" || item === null;
  if (isPlain(value)) return value;
  const isListOfScalars = Array.isArray(value) && value.every((item) => isPlain(item) || isJsonNumber(item));
  return isListOfScalars ? value.map(withJsonAsText) : stringifyJson(value);
}

const checkValue = z.preprocess(
  withJsonAsText,
  z.union([
    template,
    z.number(),
    z.boolean(),
    z.array(z.union([z.string().max(2000), z.number(), z.boolean()])).max(100),
  ]),
);

const prefixes = z.array(z.string().min(1).max(2000)).min(1).max(100).optional();

export const assertionConfig = z
  .strictObject({
    kind: z.literal("assertion"),
    check: z.enum(Object.keys(CHECK_NAMES) as CheckName[]),
    /** A template, or a list of them. Without it, `{{expected}}`. */
    value: checkValue.optional(),
    not: z.boolean().optional(),
    ignoreCase: z.boolean().optional(),
    /** A pattern. The first group of its last match is checked in place of the whole output. */
    extract: z.string().min(1).max(2000).optional(),
    /** A path into the output, read as JSON. */
    path: line("a path").optional(),
    /** Checks the workspace's files that match this glob, in place of the output. With a path, as JSON or YAML. */
    file: line("a file").optional(),
    /** For `count`. */
    min: z.int().min(0).optional(),
    max: z.int().min(0).optional(),
    /** For `number`: how far off a number may be. */
    tolerance: z.number("Enter a number.").min(0, "Enter 0 or more.").optional(),
    /** For `json`: a JSON Schema. */
    schema: jsonDocument.optional(),
    /** For `toolArguments`: a path into the arguments, and the rules for what is there. */
    argument: line("the argument's name").optional(),
    allowedPrefixes: prefixes,
    forbiddenPrefixes: prefixes,
    pattern: z.string().min(1).max(2000).optional(),
  })
  .superRefine((config, context) => {
    const refuse = (field: string, message: string) =>
      context.addIssue({ code: "custom", path: [field], message });
    const { check, value, argument, allowedPrefixes, forbiddenPrefixes, pattern } = config;

    if (check !== "equals" && String(value).trim() === "") refuse("value", "Enter what to look for.");
    for (const field of ["extract", "path", "file"] as const) {
      if (config[field] !== undefined && !isTextCheck(check))
        refuse(field, "Only a check of text takes this.");
    }
    for (const [field, rule] of Object.entries({ argument, allowedPrefixes, forbiddenPrefixes, pattern })) {
      if (rule !== undefined && check !== "toolArguments") refuse(field, "Only toolArguments takes this.");
    }
    if (Array.isArray(value) && LIMITS.includes(check)) refuse("value", "A limit is one number.");
    if ((check === "count") !== (config.min !== undefined || config.max !== undefined))
      refuse("min", "A count takes min or max, and no other check does.");
    if (check === "exists" && !config.file && !config.path && !config.extract)
      refuse("file", "Say what must be there: a file, a path or a pattern.");
    if (check !== "toolArguments") return;
    if (!argument) refuse("argument", "Enter the argument's name.");
    if (!allowedPrefixes && !forbiddenPrefixes && !pattern)
      refuse("allowedPrefixes", "Give at least one rule.");
  });

export type AssertionConfig = z.output<typeof assertionConfig>;
