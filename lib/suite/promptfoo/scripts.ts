// Assertions in code become the functions of one evaluator for each language. A case's metadata lists those that apply.
import path from "node:path";
import { compileFunction } from "node:vm";
import type { Json, JsonObject } from "@/lib/core/values/json";
import { UnsupportedError } from "./setting";

export interface Script {
  language: "javascript" | "python";
  /** An expression, or a function's body. */
  code?: string;
  /** In place of `code`: a file, and the function in it. */
  file?: string;
  name?: string;
  /** JavaScript that the output passes through first. */
  transforms?: string[];
  threshold?: number;
  not?: boolean;
  config?: Json;
}

const HELPERS = {
  isDeepStrictEqual: 'import { isDeepStrictEqual } from "node:util";',
  asText: 'const asText = (value) => (typeof value === "string" ? value : JSON.stringify(value));',
  wordCount: "const wordCount = (value) => String(value).split(/\\s+/).filter(Boolean).length;",
  jsonIn: `function jsonIn(value) {
  try {
    return typeof value === "string" ? JSON.parse(value) : value;
  } catch {
    return undefined;
  }
}`,
  editDistance: `function editDistance(a, b) {
  const row = Array.from({ length: b.length + 1 }, (_, index) => index);
  for (let i = 1; i <= a.length; i++) {
    let diagonal = row[0]++;
    for (let j = 1; j <= b.length; j++)
      [diagonal, row[j]] = [row[j], Math.min(row[j] + 1, row[j - 1] + 1, diagonal + Number(a[i - 1] !== b[j - 1]))];
  }
  return row[b.length];
}`,
};

const JAVASCRIPT_END = `export default async function grade({ input: vars, metadata, output }) {
  if (!metadata.javascript) return null;
  for (const { use, transforms = [], threshold, not = false, config = {} } of metadata.javascript) {
    const context = { vars, config, test: { vars, metadata } };
    try {
      let given = output;
      for (const name of transforms) given = await FUNCTIONS[name](given, context);
      const result = await FUNCTIONS[use](given, context);
      const isMet = threshold === undefined ? result > 0 : result >= threshold;
      const passes = typeof result === "number" ? isMet : result === true || !!result?.pass;
      if (passes === not) return { pass: false, reason: result?.reason ?? \`\${FUNCTIONS[use]} gave \${result}\` };
    } catch (error) {
      return { pass: false, reason: \`\${use} threw \${error}\` };
    }
  }
  return true;
}`;

const PYTHON_START = `import json
import math
import os
import runpy
import sys


def from_file(path, name):
    sys.path.insert(0, os.path.dirname(path))
    return runpy.run_path(path)[name]`;

const PYTHON_END = `def grade(request):
    variables, metadata = request["input"], request["metadata"]
    if "python" not in metadata:
        return None
    for check in metadata["python"]:
        context = {"vars": variables, "config": check.get("config", {}), "test": {"vars": variables, "metadata": metadata}}
        try:
            result = globals()[check["use"]](request["output"], context)
        except Exception as error:
            return {"pass": False, "reason": f"{check['use']} raised {error!r}"}
        if isinstance(result, dict):
            passes = bool(result.get("pass", result.get("pass_")))
        elif isinstance(result, (int, float)) and not isinstance(result, bool):
            passes = result >= check["threshold"] if "threshold" in check else result > 0
        else:
            passes = result is True
        if passes == check.get("not", False):
            return {"pass": False, "reason": f"{check['use']} gave {result!r}"}
    return True


print("\\n" + json.dumps(grade(json.load(sys.stdin))))`;

const isBody = (code: string) => /(?:^|[\n;{])\s*return\b/.test(code);

/** It only compiles the code, and runs none of it. */
function compiles(source: string): boolean {
  try {
    return !!compileFunction(`"use strict"; return ${source}`);
  } catch {
    return false;
  }
}

/** The code is a function's body, an expression, or statements that end in one. */
export function inlineFunction(given: string): string {
  const code = given.trim().replace(/;$/, "");
  const endings = [...code.matchAll(/[;\n]/g)].map(({ index }) => index + 1).reverse();
  const bodies = isBody(code)
    ? [`{\n${given.trim()}\n}`]
    : [
        `(\n    ${code}\n  )`,
        ...endings.map((at) => `{\n${code.slice(0, at)}\nreturn (${code.slice(at)}\n);\n}`),
      ];
  const found = bodies.map((body) => `async (output, context) => ${body}`).find(compiles);
  if (!found) throw new UnsupportedError("Its JavaScript cannot be read.");
  return found;
}

function javaScriptOf({ code = "", file, name }: Pick<Script, "code" | "file" | "name">): string {
  if (!file) return inlineFunction(code);
  const member = name ? `(loaded.${name} ?? loaded.default.${name})` : "loaded.default";
  return `(...given) => import(${JSON.stringify(file)}).then((loaded) => ${member}(...given))`;
}

function pythonOf({ code = "", file, name = "get_assert" }: Script): string {
  const body = file
    ? `return from_file(${JSON.stringify(file)}, "${name}")(output, context)`
    : isBody(code)
      ? code.trim()
      : `return (${code.trim()})`;
  return body.replace(/^(?=.)/gm, "    ");
}

/** Collects the functions of the suite that is written to `folder`. */
export class Scripts {
  /** By language: each function's name, by its text. */
  readonly #names = { javascript: new Map<string, string>(), python: new Map<string, string>() };

  constructor(private readonly folder: string) {}

  #nameOf(language: Script["language"], text: string): string {
    const names = this.#names[language];
    return names.get(text) ?? (names.set(text, `check${names.size + 1}`).get(text) as string);
  }

  /** Gives the entry for a case's metadata. */
  add({ language, transforms = [], threshold, not, config, ...given }: Script): JsonObject {
    const file = given.file && `./${path.relative(this.folder, given.file)}`;
    const use = this.#nameOf(
      language,
      (language === "python" ? pythonOf : javaScriptOf)({ language, ...given, file }),
    );
    const before = transforms.map((code) => this.#nameOf("javascript", javaScriptOf({ code })));
    return JSON.parse(
      JSON.stringify({ use, transforms: before[0] && before, threshold, not: not || undefined, config }),
    );
  }

  /** Each evaluator that has a function, with its file. */
  *evaluators(): Generator<{ evaluator: JsonObject; file: string; text: string }> {
    const { javascript, python } = this.#names;
    if (javascript.size > 0) {
      const table = `const FUNCTIONS = {\n${[...javascript].map(([text, name]) => `  ${name}: ${text},\n`).join("")}};`;
      const helpers = Object.entries(HELPERS).flatMap(([name, text]) =>
        table.includes(`${name}(`) ? text : [],
      );
      const file = "assertions.mjs";
      yield {
        file,
        evaluator: { name: "javascript", kind: "module", path: `./${file}` },
        text: `${[...helpers, table, JAVASCRIPT_END].join("\n\n")}\n`,
      };
    }
    if (python.size > 0) {
      const functions = [...python].map(([body, name]) => `def ${name}(output, context):\n${body}`);
      const file = "assertions.py";
      yield {
        file,
        evaluator: { name: "python", kind: "command", command: ["python3", `./${file}`] },
        text: `${[PYTHON_START, ...functions, PYTHON_END].join("\n\n\n")}\n`,
      };
    }
  }
}
