import { execFile } from "node:child_process";
import { lstatSync } from "node:fs";
import path from "node:path";
import { promisify } from "node:util";
import { kindOf } from "@/lib/core/agent/schema";
import { invalid } from "@/lib/core/errors";
import { quote } from "@/lib/core/values/text";
import { settingsHash } from "@/lib/files/content-hash";

/** Runs git with no shell. It takes no lock, so it never writes to the repository just to look at it. */
export async function git(folder: string, args: string[], env: Record<string, string> = {}): Promise<string> {
  const options = {
    cwd: folder,
    env: { ...process.env, GIT_OPTIONAL_LOCKS: "0", ...env },
    maxBuffer: 2 ** 28,
  };
  return (await promisify(execFile)("git", args, options)).stdout.trimEnd();
}

/** A text that says how the working copy differs from a commit, new files included. It is empty if it does not. */
export async function changesSince(folder: string, commit: string, ignored: string[]): Promise<string> {
  const top = await git(folder, ["rev-parse", "--show-toplevel"]);
  const inside = ignored.filter((name) => !path.relative(top, path.resolve(folder, name)).startsWith(".."));
  const paths = ["--", ":/", ...inside.map((name) => `:(exclude,literal)${name}`)];
  const [diff, others] = await Promise.all([
    git(folder, [
      "-c",
      "diff.autoRefreshIndex=false",
      "diff",
      "--no-ext-diff",
      "--no-relative",
      commit,
      ...paths,
    ]),
    git(folder, ["ls-files", "--others", "--exclude-standard", "-z", ...paths]),
  ]);
  const stamp = (name: string) =>
    `${name} ${lstatSync(path.resolve(folder, name), { throwIfNoEntry: false })?.mtimeMs}`;
  return [diff, ...others.split("\0").filter(Boolean).map(stamp)].join("\n").trim();
}

export interface CodeState {
  /** Null outside a repository. */
  gitSha: string | null;
  /** A fingerprint of the uncommitted changes. Null in a clean tree. */
  uncommitted: string | null;
}

/** `ignored` are files whose changes do not make the tree dirty. */
export async function codeState(folder: string, ignored: string[]): Promise<CodeState> {
  const gitSha = await git(folder, ["rev-parse", "--verify", "HEAD"]).catch(() => null);
  const changes = gitSha ? await changesSince(folder, gitSha, ignored) : "";
  return { gitSha, uncommitted: changes ? settingsHash([changes]).slice(0, 12) : null };
}

/** Adds the repository's state to an agent's settings, which do not cover the files that a module or command reads. */
export function withCode<Settings extends Record<string, unknown>>(
  settings: Settings,
  { gitSha, uncommitted }: CodeState,
): Settings {
  return kindOf(settings).runsOwnCode && !settings.commit && gitSha
    ? { ...settings, commit: gitSha, ...(uncommitted && { uncommitted }) }
    : settings;
}

/** The commit that `--base` names. */
export async function commitOf(folder: string, ref: string): Promise<string> {
  const sha =
    !ref.startsWith("-") &&
    (await git(folder, ["rev-parse", "--verify", "--quiet", "--end-of-options", `${ref}^{commit}`]).catch(
      () => "",
    ));
  if (!sha || !/^[0-9a-f]+$/.test(sha))
    throw invalid(`--base: ${quote(ref)} is not a commit of the suite's repository.`);
  return sha;
}
