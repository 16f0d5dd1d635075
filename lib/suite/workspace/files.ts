import { isUtf8 } from "node:buffer";
import {
  chmodSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  writeFileSync,
} from "node:fs";
import path from "node:path";
import { isInnerPath, type FileContent, type Files } from "@/lib/core/agent/workspace";
import { invalid } from "@/lib/core/errors";
import { formatCount } from "@/lib/core/values/text";

export type Tree = Map<string, Buffer>;

const PASSED_OVER = new Set([".git", "node_modules", ".venv", "__pycache__"]);

export const isIgnored = (name: string) => name.split("/").some((part) => PASSED_OVER.has(part));

const MOST_FILES = 5000;
const MOST_MIB = 64;

/** Reads a folder's files. A link is never followed: `onLink` gives its replacement. `leeway` multiplies the limits. */
export function readTree(root: string, onLink: (name: string, target: string) => string, leeway = 1): Tree {
  const tree: Tree = new Map();
  let size = 0;

  function visit(name: string) {
    const file = path.join(root, name);
    const stats = lstatSync(file, { throwIfNoEntry: false });
    size += stats?.isFile() ? stats.size : 0;
    if (tree.size > leeway * MOST_FILES || size > leeway * MOST_MIB * 2 ** 20)
      throw invalid(`The folder has more than ${formatCount(MOST_FILES)} files or ${MOST_MIB} MiB.`);

    if (stats?.isSymbolicLink()) tree.set(name || ".", Buffer.from(onLink(name, readlinkSync(file))));
    else if (stats?.isFile()) tree.set(name, readFileSync(file));
    else if (stats?.isDirectory())
      for (const child of readdirSync(file).sort())
        if (!PASSED_OVER.has(child)) visit(path.posix.join(name, child));
  }
  visit("");
  return tree;
}

/** A file or a folder of the suite's, to be put at `place` in a workspace. */
export function readSource(source: string, place = ""): Files {
  const stats = lstatSync(source, { throwIfNoEntry: false });
  if (!stats) throw invalid(`${source} is not there.`);
  const tree = readTree(source, (name) => {
    throw invalid(`${path.join(source, name)} is a link. Put the file itself there.`);
  });
  const nameOf = (name: string) => path.posix.join(place, name || (place ? "" : path.basename(source)));
  return Object.fromEntries([...tree].map(([name, bytes]) => [nameOf(name), contentOf(bytes)]));
}

export function contentOf(bytes: Buffer): FileContent {
  return isUtf8(bytes) && !bytes.includes(0) ? bytes.toString() : { base64: bytes.toString("base64") };
}

export function treeOf(files: Files): Tree {
  return new Map(
    Object.entries(files).map(([name, content]) => [
      name,
      typeof content === "string" ? Buffer.from(content) : Buffer.from(content.base64, "base64"),
    ]),
  );
}

/** Writes into a folder that has no links in it. A name that would lead outside the folder is skipped. */
export function writeTree(root: string, tree: Tree, { scriptsRun = false } = {}): void {
  mkdirSync(root, { recursive: true });
  for (const [name, bytes] of tree) {
    if (!isInnerPath(name)) continue;
    const file = path.join(root, name);
    mkdirSync(path.dirname(file), { recursive: true });
    writeFileSync(file, bytes);
    if (scriptsRun && bytes.toString("latin1", 0, 2) === "#!") chmodSync(file, 0o755);
  }
}
