import { accessSync, constants } from "node:fs";
import path from "node:path";
import { forField, invalid } from "@/lib/core/errors";
import type { JsonObject } from "@/lib/core/json";
import { quote } from "@/lib/core/text";
import { compileTemplate } from "@/lib/engine/template";
import type { Suite } from "../suite/read-suite";

/** Each argument is a template, and stays one argument. One that begins with `./` lies in the suite's folder. */
export function compileArgv(suite: Suite, argv: string[]): (scope: JsonObject) => string[] {
  const parts = argv.map((source) => {
    const render = forField("command", () => compileTemplate(source));
    return source.startsWith("./")
      ? (scope: JsonObject) => path.resolve(suite.resolve(render(scope)))
      : render;
  });
  return (scope) => parts.map((part) => part(scope));
}

export function checkProgram(suite: Suite, [program = ""]: string[]): void {
  const places = program.includes("/")
    ? [suite.resolve(program)]
    : (process.env.PATH ?? "").split(path.delimiter).map((folder) => path.join(folder, program));
  const canRun = (file: string) => {
    try {
      return (accessSync(file, constants.X_OK), true);
    } catch {
      return false;
    }
  };
  if (/^(?!\.?\/).*\//.test(program)) return;
  if (!places.some(canRun)) throw invalid(`${quote(program)} is not a program that can be run.`, "command");
}

/** Only PATH, and the variables that are named. */
export function environmentOf(
  names: string[],
  temporary: string,
  firstOnPath?: string,
): Record<string, string> {
  const named = names.flatMap((name) => (process.env[name] === undefined ? [] : [[name, process.env[name]]]));
  return {
    TMPDIR: temporary,
    ...Object.fromEntries(named),
    PATH: [firstOnPath, process.env.PATH].filter(Boolean).join(path.delimiter),
  };
}
