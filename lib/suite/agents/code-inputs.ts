// What a module or a command may read besides its sources: the data files, folders and variables that its code names.
// A run stamps them, so that a later run reuses its outputs only while they are the same.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { hashOf } from "@/lib/files/content-hash";
import { casesFilesOf, type Suite } from "../config/read-suite";
import { secretsAmong } from "../environment";
import { isIgnored } from "../workspace/files";
import { isOwnScript, PATH_LIKE, statOf } from "./sources";

const QUOTED_PATH = /(?<=["'`])[\w@./-]+(?=["'`]|\$\{)/g;

/** Any short text between quotes may be a file's name, with spaces or accents, or with no ending. */
const QUOTED = /(?<=["'`])[^"'`\n\0]{1,255}(?=["'`])/g;

/** The ending of a name that is put together, as in `${language}.txt` and `name + ".txt"`. */
const ENDING = /(?<=\}[\w-]*|%s|\+\s*["'])\.[a-z]\w{0,7}(?=["'`])/gi;

/** These may name further files. */
const SETTINGS_FILE = /\.(?:json[c5]?|ya?ml|toml|ini|cfg|conf)$|(?:^|\/)\.env\b/i;

const WRITING =
  /\b(?:write|append)\w*\(|WriteStream|\bopen\w*\(.*["'][wax]\+?b?["']|\.dump\(|\.to_\w+\(|FileHandler|\btee\b|\s>>?\s*["$./]|>>/i;

/** These differ from one shell to the next, and are no setting of an agent's. */
const OF_THE_SHELL = /^(?:_|PATH|PWD|OLDPWD|TMPDIR|SHLVL|TERM|LINES|COLUMNS)$/;

/** With more files than this, nothing is stamped, and so nothing is reused. */
const MOST_FILES = 2000;

/** A larger file is known by its size and time. */
const MOST_HASHED = 2 ** 20;

/** A larger file of settings is data, and is not searched for names. */
const MOST_FOLLOWED = 2 ** 16;

export interface CodeOfAgent {
  sources: Set<string>;
  /** Its arguments, which may name data too. */
  words?: string[];
  /** The only variables that it is given. Otherwise, those that its code names count. */
  variables?: string[];
  /** The installed program that runs it. */
  program?: string;
}

function stampOf(file: string): string {
  const { size = Infinity, mtimeMs } = statOf(file) ?? {};
  return size > MOST_HASHED ? `${size} ${mtimeMs}` : hashOf(readFileSync(file)).slice(0, 12);
}

function* filesUnder(folder: string): Generator<string> {
  if (existsSync(path.join(folder, "run.json"))) return;
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    if (entry.name.startsWith(".") || isIgnored(entry.name)) continue;
    const file = path.join(folder, entry.name);
    if (!entry.isDirectory()) yield file;
    else if (statOf(file)) yield* filesUnder(file);
  }
}

/** A folder counts only where it is written as a path and lies beside the code, since many plain words are some folder's name. */
function* filesNamedIn(text: string, folders: string[], listed: Set<string>): Generator<string> {
  const names = [
    ...(text.match(PATH_LIKE) ?? []).filter((name) => name.includes(".")),
    ...(text.match(QUOTED) ?? []),
  ];
  const endings = [...new Set(text.match(ENDING))];
  for (const folder of folders) {
    for (const name of new Set(names))
      if (name.length < 256) yield* [path.join(folder, name), path.resolve(folder, name)];
    for (const name of endings.length > 0 ? readdirSync(folder) : [])
      if (endings.some((ending) => name.endsWith(ending))) yield path.join(folder, name);
    for (const name of new Set([
      ...(text.match(QUOTED_PATH) ?? []),
      ...names.filter((name) => name.startsWith("./")),
    ])) {
      const named = path.join(folder, name, ".");
      const isAbove = !path.relative(named, folder).startsWith("..");
      if (isAbove || isIgnored(name) || listed.has(named)) continue;
      listed.add(named);
      if (statOf(named)?.isDirectory()) yield* filesUnder(named);
    }
  }
}

type Text = [text: string, folder: string];

/** The files that these texts name, and those that files of settings among them name. It stops just past the limit. */
export function filesReadBy(given: Text[], root: string, known: string[] = []): string[] {
  const texts = [...given];
  const seen = new Set(known);
  const files = [] as string[];
  const listed = new Set<string>();
  // A loop over an array also reaches what is added during it.
  for (const [text, folder] of texts) {
    for (const file of filesNamedIn(text, [...new Set([folder, root])], listed)) {
      const stats = seen.has(file) ? undefined : statOf(file);
      seen.add(file);
      if (!stats?.isFile() || /^\/(?:dev|proc|sys)\//.test(file)) continue;
      if (files.push(file) > MOST_FILES) return files;
      if (SETTINGS_FILE.test(file) && stats.size < MOST_FOLLOWED && !file.endsWith("package.json"))
        texts.push([readFileSync(file, "utf8"), path.dirname(file)]);
    }
  }
  return files;
}

const quotedWords = (words: string[], root: string): Text => [
  words.map((word) => `"${word}"`).join("\n"),
  root,
];

/**
 * `ignored` are the files that the run itself writes. With `onlyWritable`, it leaves out what the code cannot have
 * written, as it writes nothing. Undefined if there is too much to stamp.
 */
export function stampInputs(
  suite: Suite,
  code: CodeOfAgent,
  ignored: string[],
  onlyWritable = false,
): Record<string, string> | undefined {
  const root = path.resolve(path.dirname(suite.file));
  const own = [path.basename(suite.file), ...casesFilesOf(suite), ...ignored];
  const scripts = [...code.sources]
    .filter(isOwnScript)
    .map((file): Text => [readFileSync(file, "utf8"), path.dirname(file)]);
  if (onlyWritable && !code.words && !scripts.some(([text]) => WRITING.test(text))) return {};

  // There are many ways to read a variable, so it counts if its name stands anywhere in the code.
  const words = new Set(scripts.flatMap(([text]) => text.match(/\w+/g) ?? []));
  const variables = (code.variables ?? Object.keys(process.env).filter((name) => words.has(name))).flatMap(
    (name) => {
      const value = process.env[name];
      // A new key is the same agent, and a key's hash is not written down.
      const counts = value !== undefined && !OF_THE_SHELL.test(name) && secretsAmong([name]).length === 0;
      return counts ? { name, value } : [];
    },
  );

  const texts = [
    ...scripts,
    quotedWords([...(code.words ?? []), ...variables.map(({ value }) => value)], root),
  ];
  const files = filesReadBy(texts, root, [...code.sources, ...own.map((name) => path.resolve(root, name))]);
  if (files.length > MOST_FILES) return undefined;

  const program = code.program && statOf(code.program);
  return Object.fromEntries([
    ...files.map((file) => [path.relative(root, file), stampOf(file)]),
    ...variables.map(({ name, value }) => [`$${name}`, hashOf(value).slice(0, 12)]),
    ...(program ? [[`(${path.basename(code.program ?? "")})`, String(program.size)]] : []),
  ]);
}

/** The names whose stamps differ. */
export function changedInputs(before: Record<string, string>, after: Record<string, string>): string[] {
  return Object.keys({ ...before, ...after }).filter((name) => before[name] !== after[name]);
}
