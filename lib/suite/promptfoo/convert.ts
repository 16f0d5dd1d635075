// Turns a promptfoo configuration into the files of a suite.
import path from "node:path";
import { Document } from "yaml";
import { MAX_ARMS } from "@/lib/core/compare/arm";
import { invalid } from "@/lib/core/errors";
import type { Json, JsonObject } from "@/lib/core/values/json";
import { valueAtPath } from "@/lib/core/values/json-path";
import { agentsOf } from "./agents";
import { convertAssertion, type Graded } from "./assertions";
import { readPrompts } from "./prompts";
import { providerOf, readProviders, type Connections } from "./providers";
import { Scripts } from "./scripts";
import { Findings, UnsupportedError, Setting } from "./setting";
import { readTests, type ImportContext, type Test } from "./tests";

const CONVERTED = ["description", "prompts", "providers", "targets", "tests", "defaultTest", "scenarios"];

/** These change no test's outcome. */
const LEFT_OUT = ["$schema", "outputPath", "sharing", "tags", "metadata", "writeLatestResults"];

/** What promptfoo uses with an OpenAI key, where the configuration names none. */
const USUAL = { text: "openai:gpt-5", embedding: "openai:embedding:text-embedding-3-large" };

const RUN_OPTIONS = new Map(Object.entries({ repeat: "--runs", maxConcurrency: "--concurrency" }));

function noteOtherSettings(config: Setting, findings: Findings): void {
  const referred = [...JSON.stringify(config.value).matchAll(/"\$ref":"#\/([^/"]+)/g)].map(
    ([, key = ""]) => key,
  );
  const ofRun = ["evaluateOptions", "commandLineOptions"];
  findings.allowOnly(
    config,
    [...CONVERTED, ...LEFT_OUT, ...ofRun, ...referred, "assertionTemplates"],
    "The setting",
  );
  for (const options of ofRun.map((key) => config.get(key))) {
    findings.allowOnly(
      options,
      [...RUN_OPTIONS.keys(), "cache", "showProgressBar", "verbose", "share", "table"],
      "The option",
    );
    for (const [key, flag] of RUN_OPTIONS)
      if (options.get(key).isGiven)
        findings.notes.add(`${options.get(key).where}: Give assay run ${flag} ${options.get(key).text}.`);
  }
}

/** A suite has one judge and one measure of similarity for its cases, so the first assertion of each sets its model. */
function modelGraders(connections: Connections, findings: Findings) {
  const evaluators = new Map<string, JsonObject>();

  function add(
    name: string,
    role: keyof typeof USUAL,
    given: Setting,
    make: (settings: JsonObject) => JsonObject,
  ) {
    const byRole = given.keys.some((key) => Object.hasOwn(USUAL, key)) ? given.get(role) : given;
    const isOwn =
      byRole.isGiven && JSON.stringify(byRole.value).includes("embedding") === (role === "embedding");
    if (!isOwn) findings.notes.add(`No model is named for ${name}, so it has ${USUAL[role]}.`);
    const { settings } = providerOf(isOwn ? byRole.loaded() : given.with(USUAL[role]), connections, findings);
    if (!settings) throw new UnsupportedError("Only a model can grade.");

    const evaluator = { name, ...make(settings) };
    if (JSON.stringify(evaluators.get(name) ?? evaluator) !== JSON.stringify(evaluator))
      throw new UnsupportedError(
        `Its model or threshold is not that of the evaluator ${name}. Give the suite another evaluator for it.`,
      );
    evaluators.set(name, evaluator);
  }
  return {
    evaluators,
    addJudge: (provider: Setting) =>
      add("rubric", "text", provider, ({ outputSchema, ...settings }) => ({
        kind: "judge",
        ...settings,
        scale: "boolean",
      })),
    addSimilarity: (provider: Setting, passAt: number) =>
      add("similar", "embedding", provider, ({ model = null }) => ({ kind: "similarity", model, passAt })),
  };
}

interface Graders extends ReturnType<typeof modelGraders> {
  scripts: Scripts;
}

function caseOf(
  test: Test,
  id: string,
  { addJudge, addSimilarity, scripts }: Graders,
  reading: ImportContext,
): JsonObject {
  const lists: Record<string, Json[]> = {};
  let expected: string | undefined;

  function add(graded: Graded) {
    if ("checks" in graded) (lists.checks ??= []).push(...graded.checks);
    else if ("script" in graded) (lists[graded.script.language] ??= []).push(scripts.add(graded.script));
    else if ("point" in graded) {
      addJudge(graded.provider);
      (lists.checklist ??= []).push(graded.point);
    } else {
      if (expected !== undefined) throw new UnsupportedError("A case can be like only one text.");
      addSimilarity(graded.provider, graded.threshold);
      expected = graded.like;
    }
  }
  for (const graded of test.assertions.flatMap((assertion) => convertAssertion(assertion, test, reading)))
    reading.findings.attempt(graded.source, () => add(graded));

  const { checks, checklist, ...inCode } = lists;
  const metadata = { ...test.metadata, ...inCode };
  // A case must have an input.
  const input = Object.keys(test.variables).length > 0 ? test.variables : { test: id };
  const spec = checks || checklist ? { checks, checklist } : undefined;
  return JSON.parse(
    JSON.stringify({ id, input, expected, metadata: Object.keys(metadata)[0] && metadata, spec }),
  );
}

const at = (place: string) => (item: JsonObject) => valueAtPath(item, place) !== undefined;

/** By evaluator: whether a case has anything for it. */
const HAS = {
  checks: at("spec.checks"),
  rubric: at("spec.checklist"),
  similar: at("expected"),
  javascript: at("metadata.javascript"),
  python: at("metadata.python"),
};

/** From the tests' descriptions, and otherwise their numbers. */
function idsOf(tests: Test[]): string[] {
  const ids = new Set<string>();
  const copies = new Map<string, number>();
  for (const [index, { description = "" }] of tests.entries()) {
    const words = description.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? ["test", index + 1];
    const stem = words.join("-").slice(0, 60).toWellFormed();
    let id = stem;
    let count = copies.get(stem) ?? 1;
    while (ids.has(id)) id = `${stem}-${++count}`;
    copies.set(stem, count);
    ids.add(id);
  }
  return [...ids];
}

const yamlOf = (value: unknown) =>
  new Document(value, { aliasDuplicateObjects: false, compat: "yaml-1.1" }).toString({ lineWidth: 0 });

/** Gives the files that are to go in `folder`. It runs none of the configuration's code. */
export async function convertPromptfoo(file: string, folder: string) {
  if (!/\.(?:ya?ml|json)$/i.test(file))
    throw invalid(`${file} is not YAML or JSON. Write a configuration in code out as JSON first.`);
  const findings = new Findings();
  const config = findings.attempt(Setting.at(null, file), () => Setting.read(file));
  if (!config) throw invalid(`${file} is not there.`);
  if (!config.keys.some((key) => key === "providers" || key === "targets"))
    throw invalid(`${file} is no promptfoo configuration: it has no providers.`);

  const reading: ImportContext = { root: path.dirname(file), findings, files: new Map() };
  const connections: Connections = new Map();
  noteOtherSettings(config, findings);
  const tests = await readTests(config, reading);
  const agents = agentsOf(
    readProviders(config, connections, findings),
    await readPrompts(config, reading),
    tests,
    findings,
  );
  if (agents.size > MAX_ARMS)
    findings.notes.add(`A run has at most ${MAX_ARMS} agents, so choose some with --agent.`);

  const graders = { ...modelGraders(connections, findings), scripts: new Scripts(folder) };
  const cases = idsOf(tests).map((id, index) => caseOf(tests[index] as Test, id, graders, reading));
  const evaluators = [...graders.evaluators.values()];
  for (const { evaluator, file: name, text } of graders.scripts.evaluators()) {
    evaluators.push(evaluator);
    reading.files.set(name, text);
  }
  if (cases.some(HAS.checks)) evaluators.unshift({ name: "checks", kind: "assertion", check: "caseChecks" });

  if (agents.size > 1)
    findings.notes.add(`${[...agents.keys()][0]} is the baseline, so its own failures do not fail the gate.`);
  // promptfoo fails unless every test passes, whichever assertions it has.
  const gate = new Map(
    evaluators.map(({ name }) => {
      const share = cases.filter(HAS[name as keyof typeof HAS]).length / cases.length;
      return [name, { minPassRate: 1, ...(share < 1 && { minCoverage: Math.floor(share * 100) / 100 }) }];
    }),
  );

  const name =
    (config.get("description").text ?? "").replace(/\s+/g, " ").trim() ||
    path.basename(path.resolve(reading.root));
  const todo = [...findings.todo];
  const unlessEmpty = <Value>(value: Value, size: number) => (size > 0 ? value : undefined);
  const suite = {
    name: name.slice(0, 60).toWellFormed().trim(),
    todo: unlessEmpty(todo, todo.length),
    cases: "cases.yaml",
    connections: unlessEmpty(connections, connections.size),
    agents,
    evaluators: unlessEmpty(evaluators, evaluators.length),
    gate: unlessEmpty(gate, gate.size),
  };
  const files = new Map([["assay.yaml", yamlOf(suite)], ["cases.yaml", yamlOf(cases)], ...reading.files]);
  return { files, todo, notes: [...findings.notes], caseCount: cases.length, agentCount: agents.size };
}
