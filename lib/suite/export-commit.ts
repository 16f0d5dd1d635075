import { existsSync, mkdirSync, readdirSync, realpathSync, symlinkSync } from "node:fs";
import path from "node:path";
import { git } from "./git";
import { scratchFolder } from "./workspace/scratch";

/** Links each installed package. A package that is in the repository, as in a monorepo, links to the commit's copy. */
function linkPackages(own: string, other: string, top: string, tree: string): void {
  mkdirSync(other);
  for (const name of readdirSync(own)) {
    const from = path.join(own, name);
    const to = path.join(other, name);
    if (!existsSync(from)) continue;
    const inside = path.relative(top, realpathSync(from));
    const isSource = !inside.startsWith("..") && !inside.split(path.sep).includes("node_modules");

    if (name.startsWith("@") || name === ".bin") linkPackages(from, to, top, tree);
    else symlinkSync(isSource ? path.join(tree, inside) : from, to);
  }
}

/** Writes a commit's files to a temporary folder, through an index of its own. Gives the suite's folder there. */
export async function exportCommit(folder: string, sha: string): Promise<string> {
  const top = await git(folder, ["rev-parse", "--show-toplevel"]);
  const prefix = await git(folder, ["rev-parse", "--show-prefix"]);
  const [scratch] = scratchFolder();
  const tree = path.join(scratch, "tree");
  const env = { GIT_INDEX_FILE: path.join(scratch, "index") };
  await git(top, ["-c", "core.splitIndex=false", "read-tree", "--no-sparse-checkout", sha], env);
  await git(top, ["checkout-index", "--all", `--prefix=${tree}/`], env);

  // Packages are not in git, so the working copy's serve both sides.
  const manifests = (await git(top, ["ls-files", "-z", "--", "*package.json"], env))
    .split("\0")
    .filter(Boolean);
  const parents = prefix.split("/").map((_, depth, parts) => path.join(...parts.slice(0, depth)));
  for (const place of [...parents, ...manifests.map((file) => path.dirname(file))]) {
    const [own = "", other = ""] = [top, tree].map((root) => path.join(root, place, "node_modules"));
    if (existsSync(own) && existsSync(path.dirname(other)) && !existsSync(other))
      linkPackages(own, other, top, tree);
  }
  return path.join(tree, prefix);
}
