// Reads a configuration's tests from wherever they are, and gives one for each combination of their variables.
import { existsSync, readFileSync } from "node:fs";
import { isJsonObject, tryParseJson, type Json, type JsonObject } from "@/lib/core/values/json";
import { attachmentFor } from "@/lib/files/attachments";
import { readTableFile } from "../read-file";
import { testOfRow } from "./rows";
import { CODE_PATH, isFileName, UnsupportedError, readTextFile, Setting, type Findings } from "./setting";
import { fillIn } from "./templates";

/** A test with `defaultTest` and its scenario applied. */
export interface Test {
  source: Setting;
  description?: string;
  variables: JsonObject;
  metadata: JsonObject;
  assertions: Setting[];
  option(name: string): Setting;
}

export interface ImportContext {
  /** The configuration's folder. */
  root: string;
  findings: Findings;
  /** The files to write, by their paths in the suite's folder. */
  files: Map<string, string | Uint8Array>;
}

const MOST_COMBINATIONS = 10_000;

async function testsInFile(named: string, at: Setting, reading: ImportContext): Promise<Setting[]> {
  const [name = "", sheet] = named.split(/(?<=\.xlsx)#/);
  const tests: Setting[] = [];
  const files = reading.findings.attempt(at, () => {
    if (CODE_PATH.test(name))
      throw new UnsupportedError(
        "Tests that code makes have no equal. Write them to a file, or build the cases in a suite in code.",
      );
    if (/^(?!file:)\w+:\/\//.test(name))
      throw new UnsupportedError(`Download ${name}, and import it as a file.`);
    if (/^\d+$/.test(sheet ?? ""))
      throw new UnsupportedError("Name the sheet, since its number is not read.");
    return at.files(name, reading.root);
  });

  for (const file of files ?? []) {
    if (/\.(?:csv|tsv|xlsx)$/i.test(file)) {
      const { rows } = await readTableFile(file, sheet ? { sheet } : undefined);
      for (const [index, { values, line = index + 2 }] of rows.entries())
        tests.push(Setting.at(testOfRow(values), file, line));
      continue;
    }
    const items = reading.findings.attempt(at, () =>
      /\.jsonl$/i.test(file) ? linesOf(file) : Setting.read(file).items,
    );
    for (const item of items ?? []) tests.push(...(await listedTests(item, reading)));
  }
  return tests;
}

function linesOf(file: string): Setting[] {
  return readTextFile(file)
    .split("\n")
    .flatMap((line, index) => {
      if (line.trim() === "") return [];
      if (tryParseJson(line.trim()) === undefined)
        throw new UnsupportedError(`Line ${index + 1} of ${file} is not JSON.`);
      return Setting.at(JSON.parse(line), file, index + 1);
    });
}

async function listedTests(given: Setting, reading: ImportContext): Promise<Setting[]> {
  const tests: Setting[] = [];
  for (const item of given.items) {
    const named = item.text ?? item.get("path").text;
    for (const test of named === undefined ? [item] : await testsInFile(named, item, reading))
      tests.push(test);
  }
  return tests;
}

function contentOf(file: string, { files }: ImportContext): Json {
  if (CODE_PATH.test(file))
    throw new UnsupportedError("A variable that code makes has no equal. Have a module agent fetch it.");
  if (/\.(?:ya?ml|json)$/i.test(file)) return Setting.read(file).value ?? null;
  if (/\.(?:mp[34]|wav|webm|mov|ogg|svg|bmp|tiff?|avif|heic)$/i.test(file))
    throw new UnsupportedError(`${file} cannot be attached. Assay takes PNG, JPEG, GIF, WebP and PDF.`);
  if (!/\.(?:png|jpe?g|gif|webp|pdf)$/i.test(file) || !existsSync(file)) return readTextFile(file).trim();

  const bytes = readFileSync(file);
  const { $file, sha256 } = attachmentFor(file, bytes);
  const copy = `files/${sha256.slice(0, 8)}/${$file}`;
  files.set(copy, bytes);
  return { $file: `./${copy}` };
}

/** The values that a variable takes in turn. A list of texts, or a glob, gives several. */
function valuesOf(variable: Setting, isExpanded: boolean, reading: ImportContext): Json[] {
  const { value = null } = variable;
  const given = isExpanded && Array.isArray(value) && typeof value[0] === "string" ? value : [value];
  return variable.placing(() =>
    given.flatMap((item) =>
      isFileName(item) ? variable.files(item, reading.root).map((file) => contentOf(file, reading)) : [item],
    ),
  );
}

/** A variable may name others. */
function composed(variables: JsonObject): JsonObject {
  let current = variables;
  for (let round = 0; round < 5; round++) {
    const scope = current;
    const fill = (text: string) =>
      /\{\{\s*[\p{L}_]/u.test(text) ? fillIn(text, scope) : text.replace(/\n$/, "");
    current = Object.fromEntries(
      Object.entries(scope).map(([name, item]) => [
        name,
        typeof item === "string" && (round === 0 || item.includes("{{")) ? fill(item) : item,
      ]),
    );
  }
  return current;
}

function variablesIn(layer: Setting, { root }: ImportContext): [string, Setting][] {
  const documents = layer
    .get("vars")
    .items.flatMap((item) =>
      item.text === undefined ? item : item.files(item.text, root).map((file) => Setting.read(file)),
    );
  return documents.flatMap((document) =>
    document.keys.map((name): [string, Setting] => [name, document.get(name)]),
  );
}

/** `layers` are `defaultTest`, any scenario's `config` and the test itself. A later one has the last word. */
function expand(layers: Setting[], reading: ImportContext): Test[] {
  const { findings } = reading;
  const source = layers.at(-1) as Setting;
  for (const layer of layers) {
    findings.allowOnly(
      layer,
      ["description", "vars", "assert", "metadata", "options", "threshold"],
      "A test's",
    );
    const known = [
      "prefix",
      "suffix",
      "transform",
      "provider",
      "disableDefaultAsserts",
      "disableVarExpansion",
    ];
    findings.allowOnly(layer.get("options"), known, "The option");
    if (layer.get("threshold").isGiven)
      findings.lacks(
        layer.get("threshold"),
        "A threshold on the weighted mean of a test's assertions has no equal. Here all of them must pass.",
      );
  }
  const last = (find: (layer: Setting) => Setting) =>
    layers.map(find).findLast(({ isGiven }) => isGiven) ?? source.with(undefined);
  const option = (name: string) => last((layer) => layer.get("options").get(name));

  let combinations: JsonObject[] = [{}];
  for (const [name, variable] of new Map(layers.flatMap((layer) => variablesIn(layer, reading)))) {
    const values = valuesOf(variable, !option("disableVarExpansion").value, reading);
    if (combinations.length * values.length > MOST_COMBINATIONS)
      throw new UnsupportedError("Its variables have over 10,000 combinations.");
    combinations = combinations.flatMap((others) => values.map((value) => ({ ...others, [name]: value })));
  }

  const asserting = option("disableDefaultAsserts").value ? layers.slice(1) : layers;
  const metadata = Object.assign(
    {},
    ...layers.map((layer) => layer.get("metadata").value).filter(isJsonObject),
  );
  return combinations.map((variables) => ({
    source,
    option,
    metadata,
    description: last((layer) => layer.get("description")).text,
    variables: composed(variables),
    assertions: asserting.flatMap((layer) =>
      layer.get("assert").items.flatMap((item) => item.loaded(reading.root).items),
    ),
  }));
}

export async function readTests(config: Setting, reading: ImportContext): Promise<Test[]> {
  const { findings } = reading;
  const loaded = (given: Setting) =>
    findings.attempt(given, () => given.loaded(reading.root)) ?? given.with(undefined);
  const defaults = loaded(config.get("defaultTest"));
  const stacks = (await listedTests(config.get("tests"), reading)).map((test) => [defaults, test]);

  for (const scenario of await listedTests(config.get("scenarios"), reading)) {
    const tests = await listedTests(scenario.get("tests"), reading);
    for (const setting of await listedTests(scenario.get("config"), reading))
      for (const test of tests.length > 0 ? tests : [scenario.with({})])
        stacks.push([defaults, setting, test]);
  }
  if (!config.get("tests").isGiven && stacks.length === 0) stacks.push([defaults, config.with({})]);
  return stacks.flatMap(
    (layers) => findings.attempt(layers.at(-1) as Setting, () => expand(layers, reading)) ?? [],
  );
}
