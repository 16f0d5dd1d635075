// A promptfoo configuration is spread over files. Each value that is read from them knows where it was written.
import { readFileSync, statSync } from "node:fs";
import path from "node:path";
import { globSync, isDynamicPattern } from "tinyglobby";
import { AppError, invalid } from "@/lib/core/errors";
import { isJsonObject, stringifyJson, type Json } from "@/lib/core/values/json";
import { readText } from "@/lib/files/read-table";
import { parseYaml } from "@/lib/files/yaml";

interface Document {
  file: string;
  root: Json;
  lineOf(path: string[]): number;
}

/** Thrown for something that Assay has no equal of. The import lists it, and goes on. */
export class UnsupportedError extends Error {}

/** An unsupported setting whose message already says where it stands. */
class LocatedError extends UnsupportedError {}

const MOST_REFERENCES = 20;

const FILE_PREFIX = "file://";

export const isFileName = (value: unknown): value is string =>
  typeof value === "string" && value.startsWith(FILE_PREFIX);

/** A path to code may end with a function's name. */
export const CODE_PATH = /^(.*\.(?:[cm]?[jt]s|py|rb|go|sh))(?::([\w.]+))?$/;

export function readTextFile(file: string): string {
  if (!statSync(file, { throwIfNoEntry: false })?.isFile())
    throw new UnsupportedError(`${file} is not there.`);
  return readText(readFileSync(file));
}

export class Setting {
  constructor(
    readonly value: Json | undefined,
    private readonly document: Document,
    private readonly place: string[] = [],
  ) {}

  /** A value that no YAML holds, such as a row of a spreadsheet. */
  static at(value: Json, file: string, line = 1): Setting {
    return new Setting(value, { file, root: value, lineOf: () => line });
  }

  /** Reads YAML or JSON. Numbers are JavaScript's, as they are for promptfoo. */
  static read(file: string): Setting {
    try {
      const { value, lineOf } = parseYaml(readTextFile(file));
      const root = JSON.parse(stringifyJson(value)) as Json;
      const numbered = (place: string[]) =>
        lineOf(place.map((key) => (/^\d+$/.test(key) ? Number(key) : key)));
      return new Setting(root, { file, root, lineOf: numbered });
    } catch (error) {
      throw error instanceof AppError ? invalid(`${file}: ${error.message}`) : error;
    }
  }

  get where(): string {
    return `${this.document.file}:${this.document.lineOf(this.place)}`;
  }

  get isGiven(): boolean {
    return this.value !== undefined && this.value !== null;
  }

  get text(): string | undefined {
    return this.isGiven && typeof this.value !== "object" ? String(this.value) : undefined;
  }

  /** Another value, in the same place. */
  with(value: Json | undefined): Setting {
    return new Setting(value, this.document, this.place);
  }

  #child(key: string): Setting {
    const value = Object.hasOwn(Object(this.value), key) ? Reflect.get(Object(this.value), key) : undefined;
    return new Setting(value, this.document, [...this.place, key]);
  }

  /** A field or an item, with any `$ref` followed. */
  get(key: string): Setting {
    let found = this.#child(key);
    for (let count = 0; isJsonObject(found.value) && typeof found.value.$ref === "string"; count++) {
      const [file = "", pointer = ""] = found.value.$ref.split("#");
      const top = file ? Setting.read(found.resolve(file)) : new Setting(found.document.root, found.document);
      const target = pointer
        .split("/")
        .slice(1)
        .reduce((parent, name) => parent.#child(name.replaceAll("~1", "/")), top);
      if (!target.isGiven || count === MOST_REFERENCES)
        throw invalid(`${found.where}: ${found.value.$ref} leads nowhere.`);
      found = target;
    }
    return found;
  }

  get keys(): string[] {
    return isJsonObject(this.value) ? Object.keys(this.value) : [];
  }

  /** A list's items. Any other value stands for a list of one. */
  get items(): Setting[] {
    if (Array.isArray(this.value)) return this.value.map((_, index) => this.get(String(index)));
    return this.isGiven ? [this] : [];
  }

  /** A path counts from the file that has it or, failing that, from `other`. */
  resolve(given: string, other?: string): string {
    const name = given.replace(FILE_PREFIX, "");
    if (path.isAbsolute(name)) return name;
    const own = path.join(path.dirname(this.document.file), name);
    return other && !statSync(own, { throwIfNoEntry: false }) ? path.join(other, name) : own;
  }

  /** The files that a path or a glob names, in the order of their names. */
  files(given: string, other?: string): string[] {
    const pattern = given.replace(FILE_PREFIX, "");
    const file = this.resolve(given, other);
    if (statSync(file, { throwIfNoEntry: false })?.isFile() || !isDynamicPattern(pattern)) return [file];
    for (const cwd of [path.dirname(this.document.file), other ?? []].flat()) {
      const found = globSync(pattern, { cwd }).sort();
      if (found.length > 0) return found.map((name) => path.join(cwd, name));
    }
    throw new UnsupportedError(`No file matches ${pattern}.`);
  }

  /** The document that it names, if it is a `file://`, and otherwise itself. */
  loaded(other?: string): Setting {
    return isFileName(this.value) ? Setting.read(this.resolve(this.value, other)) : this;
  }

  /** Runs `work`, and names this place in any `NoEqual` that has none yet. */
  placing<Result>(work: () => Result): Result {
    try {
      return work();
    } catch (error) {
      throw error instanceof UnsupportedError && !(error instanceof LocatedError)
        ? new LocatedError(`${this.where}: ${error.message}`)
        : error;
    }
  }
}

/** What the import has to tell. A `todo` stops the suite from running, and a note does not. */
export class Findings {
  readonly todo = new Set<string>();
  readonly notes = new Set<string>();

  lacks(setting: Setting, message: string): void {
    this.todo.add(`${setting.where}: ${message}`);
  }

  /** Gives what `work` does or, if something in it has no equal, lists that and gives undefined. */
  attempt<Result>(setting: Setting, work: () => Result): Result | undefined {
    try {
      return setting.placing(work);
    } catch (error) {
      if (!(error instanceof UnsupportedError)) throw error;
      this.todo.add(error.message);
      return undefined;
    }
  }

  /** Lists each of the setting's fields but these. */
  allowOnly(setting: Setting, known: string[], what: string): void {
    for (const key of setting.keys.filter((name) => !known.includes(name)))
      this.lacks(setting.get(key), `${what} ${key} has no equal.`);
  }
}
