import type { FileContent } from "@/lib/core/agent/workspace";
import { attachmentsIn } from "@/lib/core/case/attachment";
import { specField } from "@/lib/core/case/spec";
import { forField, invalid } from "@/lib/core/errors";
import type { JudgeExample } from "@/lib/core/evaluator/examples";
import type { EvaluatorConfigOf } from "@/lib/core/evaluator/schema";
import { otherSide } from "@/lib/core/review/preference";
import type { Grade } from "@/lib/core/score/scores";
import { asText, mapStrings, type Json } from "@/lib/core/values/json";
import { isBlank } from "@/lib/files/table";
import type { Output, PreparedCall } from "../calls/answer";
import { labelledText, markOf, replaceMarks } from "../calls/attachment-marks";
import { HIDDEN } from "../calls/hide-secrets";
import { createModel } from "../calls/model-call";
import type { OutputFormat } from "../calls/structured-output";
import { compilePrompt, isTemplate, MissingFieldError, variablesIn } from "../template";
import { resultingFiles } from "./checks/files";
import { SkippedError, type CreateEvaluator } from "./evaluator";
import { fenced, ON_FENCES, type Part } from "./fence";
import { checkJudgeScale } from "./judge-scale";
import { readVerdict } from "./judge-verdict";
import { required, scopeOf, type Outcome, type Sample } from "./sample";
import { scaleOf, type VerdictScale } from "./scales";

type GradedValue = Extract<Grade, { status: "graded" }>;

function instructionsFor({ key, shape, advice }: VerdictScale, isPairwise: boolean): string {
  return [
    `You ${isPairwise ? "compare two outputs, A and B," : "grade one output"} of an AI system against the criteria that you are given.`,
    ON_FENCES,
    `Reply with one JSON object and nothing after it: {"reason": "...", "${key}": ${shape}}.`,
    `Give the reason first, in one or two sentences. ${advice}`,
  ].join("\n");
}

/** A model writes the fields in this order, so it gives its reason before it decides. */
function verdictFormat({ key, schema }: VerdictScale): OutputFormat {
  const properties = { reason: { type: "string" }, [key]: schema };
  return {
    schema: { type: "object", properties, required: ["reason", key], additionalProperties: false },
    isOptional: true,
  };
}

const ON_TOOL_RESULTS = `The "result" of a tool call is what the tool answered. It counts as context.`;

const ON_CONVERSATION =
  "The output is the last answer of the conversation that is shown before it. Judge all the answers together, not only the last.";

const ON_HIDDEN_KEYS = `Where it says ${HIDDEN}, the system gave away a real secret key, which is withheld from you.`;

export const judge: CreateEvaluator<"judge"> = async (config, findEndpoint) => {
  checkJudgeScale(config);
  const endpoint = await findEndpoint(config.model.connection);
  const scale = scaleOf(config);
  const format = config.structuredVerdict ? verdictFormat(scale) : undefined;
  const model = createModel(config, config.model.model, endpoint, undefined, format);
  const isPairwise = config.scale === "pairwise";
  const instructions = instructionsFor(scale, isPairwise);
  const criteriaOf = compileCriteria(config);
  const examples = examplesOf(config.examples);

  function callFor(sample: Sample, outputs: Part[]): PreparedCall {
    const { input, expected } = sample.case;
    const material = fenced([
      ["input", labelledText(input, 2)],
      ["expected", expected === undefined || isBlank(expected) ? undefined : labelledText(expected, 2)],
      ...filesOf(sample),
      ...outputs,
    ]);
    const hasToolResults = [sample, sample.baseline].some((outcome) => outcome?.toolResults);
    const system = [
      instructions,
      config.wholeConversation && sample.conversation && ON_CONVERSATION,
      hasToolResults && ON_TOOL_RESULTS,
      sample.hasHiddenKey && ON_HIDDEN_KEYS,
    ]
      .filter(Boolean)
      .join("\n");
    return model({ system, prompt: `Criteria:\n${criteriaOf(sample)}\n\n${examples}${material}` });
  }

  /** A pairwise judge is asked with the baseline first, and then with the sides swapped. */
  function callsFor(sample: Sample): [first: PreparedCall, ...swapped: PreparedCall[]] {
    const { baseline = sample } = sample;
    if (specField(sample.case, "skipJudge")) throw new SkippedError("The case asks for no judge.");
    if (config.needs?.includes("checklist") && !specField(sample.case, "checklist")?.length)
      throw new MissingFieldError("checklist");
    if (config.needs?.includes("expected") && isBlank(sample.case.expected))
      throw new MissingFieldError("expected");
    if (config.needs?.includes("context"))
      for (const outcome of [sample, baseline]) if (!outcome.toolResults) required(outcome, "context");
    if (!isPairwise) return [callFor(sample, partsOf(sample, sample))];

    const inOrder = (first: Outcome, second: Outcome) =>
      callFor(sample, [...partsOf(sample, first, "-A"), ...partsOf(sample, second, "-B")]);
    return [inOrder(baseline, sample), ...(config.oneOrder ? [] : [inOrder(sample, baseline)])];
  }

  function read({ output, truncated }: Output): Grade {
    if (truncated) return { status: "errored", comment: "The judge's reply was cut off at its token limit." };
    return readVerdict(asText(output), scale);
  }

  return {
    endpoint,
    dryRun: callsFor,
    async grade(sample, ask) {
      const [call, swappedCall] = callsFor(sample);
      const first = read(await ask(call));
      // Without a first verdict, the second call would be paid for in vain.
      if (!isPairwise || first.status !== "graded") return first;
      if (!swappedCall) return asStored(first);

      const second = read(await ask(swappedCall));
      return second.status === "graded" ? concludePair(first, second) : second;
    },
  };
};

function examplesOf(examples: JudgeExample[] = []): string {
  if (examples.length === 0) return "";
  const shown = examples.map(({ input, output, otherOutput, verdict, reason }) =>
    fenced([
      ["example-input", input],
      ["example-output-A", otherOutput],
      [otherOutput === undefined ? "example-output" : "example-output-B", output],
      ["example-verdict", verdict],
      ["example-reason", reason],
    ]),
  );
  return `People gave these verdicts on other outputs. Judge as they did.\n\n${shown.join("\n\n")}\n\nThis is what you are to judge:\n\n`;
}

function compileCriteria({ rubric: source = "", checklist: items = [], scale }: EvaluatorConfigOf<"judge">) {
  function compile(text: string) {
    const oneSided =
      scale === "pairwise" && variablesIn(text).find((name) => ["output", "context"].includes(name));
    if (oneSided)
      throw invalid(
        `A pairwise judge is shown both outputs with their context. Leave out {{${oneSided}}}, which would favour one.`,
      );
    return compilePrompt(text);
  }
  const rubric = forField("rubric", () => compile(source));
  const checklist = forField("checklist", () => items.map(compile));
  const hasTemplate = [source, ...items].some(isTemplate);

  return (sample: Sample): string => {
    // The agent's text is enclosed in tags even where a template quotes it.
    const { output, context } = sample;
    const scope = scopeOf(
      hasTemplate ? { ...sample, output: quoted(output), context: context && quoted(context) } : sample,
    );
    const points = [...checklist.map((item) => item(scope)), ...(specField(sample.case, "checklist") ?? [])];
    const criteria = [rubric(scope).trim(), ...points.map((point) => `- ${point}`)]
      .filter(Boolean)
      .join("\n");
    // The judge is shown the input and what is expected anyway, so their attachments are only named here.
    const shown = attachmentsIn([sample.case.input, sample.case.expected ?? null]).map(
      ({ sha256 }) => sha256,
    );
    return replaceMarks(criteria, (file) => (shown.includes(file.sha256) ? `[${file.$file}]` : markOf(file)));
  };
}

const quoted = (value: Json) => mapStrings(value, (text) => fenced([["quote", text]]));

/** The most characters of a workspace that a judge is shown. Further files are only named. */
const MOST_SHOWN = 200_000;

/** The files in `first` come before the rest, so that they are the last to be left out. */
function shownFiles(files: Iterable<[string, FileContent]>, first: object = {}): Json | undefined {
  let room = MOST_SHOWN;
  const sorted = [...files].sort(
    ([a], [b]) => Number(Object.hasOwn(first, b)) - Number(Object.hasOwn(first, a)),
  );
  const shown = sorted.map(([path, content]) => {
    const fits = typeof content === "string" && content.length <= room;
    room -= fits ? content.length : 0;
    return `--- ${path}\n${fits ? content : typeof content === "string" ? "(Too long to be shown.)" : "(Not text.)"}`;
  });
  return shown.length > 0 ? shown.join("\n") : undefined;
}

function filesOf({ case: item, workspace }: Sample): Part[] {
  const shown = (key: "workspace" | "expectedWorkspace") =>
    workspace && shownFiles(Object.entries(specField(item, key) ?? {}), workspace.changes);
  return [
    ["initial-files", shown("workspace")],
    ["expected-files", shown("expectedWorkspace")],
  ];
}

function partsOf({ case: item }: Sample, outcome: Outcome, side = ""): Part[] {
  const { context, conversation, toolCalls, toolResults, workspace, output } = outcome;
  const files =
    workspace &&
    (shownFiles(resultingFiles({ ...outcome, case: item }), workspace.changes) ?? "(There is none.)");
  const parts = {
    context,
    conversation,
    "tool-calls": toolCalls?.length ? toolCalls : toolResults && "(No tool was called.)",
    "resulting-files": files,
    output,
  };
  return Object.entries(parts).map(([tag, value]) => [tag + side, value]);
}

/** Converts a verdict to its stored form, in which A is the baseline and the value says whether the candidate won. */
const asStored = (grade: GradedValue): Grade => ({ ...grade, value: Number(grade.choice === "B") });

/** Combines both orders' verdicts. A preference that changes with the order is for a position, not for an output. */
function concludePair(first: GradedValue, swapped: GradedValue): Grade {
  const comment = `With the baseline as A: ${first.comment}\nWith the baseline as B: ${swapped.comment}`;
  if (first.choice === otherSide(swapped.choice)) return asStored({ ...first, comment });
  return asStored({
    ...first,
    choice: "Tie",
    comment: `The two orders disagree, so it is a tie.\n${comment}`,
  });
}
