import path from "node:path";
import { shellQuoted } from "@/lib/core/values/text";
import { writeTree } from "../workspace/files";

// A shell's startup files reset PATH or put other folders before ours, and so does activating a virtual environment.
// These hooks make bash and zsh put the stand-ins first again before each command.

const ZSH_STARTUP_FILES = [".zshenv", ".zprofile", ".zshrc", ".zlogin"];

function keepFirst(bin: string, names: string[]): string {
  const first = shellQuoted(`${bin}:`);
  return `assay_keep_stand_ins() {
  case "\${PATH-}" in ${first}*) ;; *) export PATH=${first}"\${PATH-}" ;; esac
  unalias ${names.join(" ")} || :
}
assay_keep_stand_ins 2>/dev/null
# The argument keeps $_ as it was, and the redirection keeps this out of the output of set -x.
trap '{ assay_keep_stand_ins "$_"; } 2>/dev/null' DEBUG
`;
}

/** Sources the user's own file. That may change ZDOTDIR, which must point here again for the next file and shell. */
function zshStartupFile(name: string, folder: string): string {
  return `ZDOTDIR=\${ASSAY_ZDOTDIR:-$HOME}
if [ -r "$ZDOTDIR/${name}" ]; then . "$ZDOTDIR/${name}"; fi
export ASSAY_ZDOTDIR=$ZDOTDIR ZDOTDIR=${shellQuoted(folder)}
. "$ZDOTDIR/keep-first"
`;
}

/** Writes the hooks to `folder`, and gives the variables that make shells read them. */
export function installShellHooks(
  folder: string,
  bin: string,
  names: string[],
  env: Record<string, string>,
): Record<string, string> {
  const own = env.BASH_ENV ? `. ${shellQuoted(env.BASH_ENV)}\n` : "";
  const files: [string, string][] = [
    ["keep-first", keepFirst(bin, names)],
    ["bash-env", own + keepFirst(bin, names)],
    ...ZSH_STARTUP_FILES.map((name): [string, string] => [name, zshStartupFile(name, folder)]),
  ];
  writeTree(folder, new Map(files.map(([name, text]) => [name, Buffer.from(text)])));
  return {
    BASH_ENV: path.join(folder, "bash-env"),
    // A first bash whose input is a socket takes itself for a remote shell, and reads ~/.bashrc in place of BASH_ENV.
    SHLVL: "1",
    ZDOTDIR: folder,
    ...(env.ZDOTDIR && { ASSAY_ZDOTDIR: env.ZDOTDIR }),
  };
}
