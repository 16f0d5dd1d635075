import { accessSync, constants } from "node:fs";
import path from "node:path";
import { forField, invalid } from "@/lib/core/errors";
import type { JsonObject } from "@/lib/core/values/json";
import { quote } from "@/lib/core/values/text";
import { compileTemplate } from "@/lib/engine/template";
import type { Suite } from "../config/read-suite";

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

function canRun(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

export function findOnPath(program: string): string | undefined {
  const folders = (process.env.PATH ?? "").split(path.delimiter);
  return folders.map((folder) => path.resolve(folder, program)).find(canRun);
}

export function checkProgram(suite: Suite, [program = ""]: string[]): void {
  const isInWorkspace = /^(?!\.?\/).*\//.test(program);
  if (isInWorkspace || (program.includes("/") ? canRun(suite.resolve(program)) : findOnPath(program))) return;
  throw invalid(`${quote(program)} is not a program that can be run.`, "command");
}

/** An environment with only PATH and the named variables. */
export function environmentOf(names: string[], temporary: string): Record<string, string> {
  const named = [...names, "PATH"].flatMap((name) =>
    process.env[name] === undefined ? [] : [[name, process.env[name]]],
  );
  return { TMPDIR: temporary, ...Object.fromEntries(named) };
}
