import { posix } from "node:path";
import { own } from "@/lib/core/values/json";

// Programs that run something else, and where their arguments say what.

/** What a program goes on to run. */
export type Inner =
  | { kind: "command"; argv: string[] }
  | { kind: "script"; text: string }
  | { kind: "file"; path: string }
  | { kind: "package_script"; name: string; args: string[] }
  /** The program runs a script from its standard input. */
  | { kind: "input" }
  /** The arguments do not show what the program runs. */
  | { kind: "unknown" };

type Wrapper = (args: string[]) => Inner[];

interface Parsed {
  /** Each option with its value, which is empty where it takes none. `-ec` is `-e` and `-c`. */
  options: Map<string, string>;
  operands: string[];
}

/** Reads options up to the first operand, as getopt does. `valued` lists those that take a value. */
function parseOptions(args: string[], valued = ""): Parsed {
  const takesValue = new Set(valued.split(" "));
  const options = new Map<string, string>();
  let at = 0;

  function readOption(name: string, attached: string): void {
    options.set(name, takesValue.has(name) ? attached || (args[at++] ?? "") : attached);
  }

  while (args[at]?.startsWith("-") || takesValue.has(args[at] ?? "-")) {
    const word = args[at++] ?? "";
    if (word === "--") break;
    if (!/^-[^-]/.test(word)) {
      const [name = "", ...value] = word.split("=");
      readOption(name, value.join("="));
      continue;
    }
    for (let letter = 1; letter < word.length; letter++) {
      const name = `-${word[letter]}`;
      readOption(name, takesValue.has(name) ? word.slice(letter + 1) : "");
      if (takesValue.has(name)) break;
    }
  }
  return { options, operands: args.slice(at) };
}

const command = (argv: string[]): Inner[] => (argv.length > 0 ? [{ kind: "command", argv }] : []);

const script = (words: string[]): Inner[] => [{ kind: "script", text: words.join(" ") }];

function valueAmong({ options }: Parsed, names: string): string | undefined {
  return names
    .split(" ")
    .map((name) => options.get(name))
    .find((value) => value !== undefined);
}

interface Syntax {
  /** How many operands come before the command. */
  skipped?: number;
  /** The options whose value is a script. */
  scriptIn?: string;
  /** The options with which the program only prints something. */
  inert?: string;
}

/** A program whose options are followed by a command. */
function runs(valued = "", { skipped = 0, scriptIn = "", inert = "" }: Syntax = {}): Wrapper {
  return (args) => {
    const parsed = parseOptions(args, `${valued} ${scriptIn}`);
    if (valueAmong(parsed, `--help ${inert}`) !== undefined) return [];

    const rest = parsed.operands.slice(skipped);
    const given = valueAmong(parsed, scriptIn);
    if (given !== undefined) return script([given, ...rest]);

    const start = rest.findIndex((word) => word !== "--" && !/^\w+=/.test(word));
    // An unknown option may have taken the first operand as its value.
    const isUnsure = [...parsed.options].some(([name, value]) => name.startsWith("--") && value === "");
    return [...command(start === -1 ? [] : rest.slice(start)), ...(isUnsure ? unknown() : [])];
  };
}

/** A program with subcommands. `other` reads the operands if the first is not a known subcommand. */
function dispatches(
  valued: string,
  subcommands: Record<string, Wrapper>,
  other: Wrapper = () => [],
): Wrapper {
  return (args) => {
    const { operands } = parseOptions(args, valued);
    const [name = "", ...rest] = operands;
    return own(subcommands, name)?.(rest) ?? other(operands);
  };
}

const unknown = (): Inner[] => [{ kind: "unknown" }];

const source: Wrapper = ([path = "-"]) => [
  ["-", "/dev/stdin"].includes(path) ? { kind: "input" } : { kind: "file", path },
];

const shell: Wrapper = (args) => {
  const { options, operands } = parseOptions(args, "-o +o -O +O --rcfile --init-file");
  if (["-n", "--version", "--help"].some((name) => options.has(name))) return [];
  if (options.has("-c")) return script(operands.slice(0, 1));
  return source(options.has("-s") ? [] : operands);
};

const ssh: Wrapper = (args) => {
  const valued = "-b -c -D -E -e -F -i -J -L -l -m -O -o -p -R -S -W -w";
  const [, ...afterHost] = parseOptions(args, valued).operands;
  const { operands } = parseOptions(afterHost, valued);
  return operands.length > 0 ? script(operands) : [{ kind: "input" }];
};

const find: Wrapper = (args) => {
  const commands: string[][] = [];
  let current: string[] | undefined;
  for (const word of args) {
    if (word === ";" || word === "+") current = undefined;
    else if (current) current.push(word);
    else if (/^-(?:exec|ok)(?:dir)?$/.test(word)) commands.push((current = []));
  }
  return commands.flatMap(command);
};

const python: Wrapper = (args) => {
  const at = args.indexOf("-m");
  const isOwnOption = at !== -1 && args.slice(0, at).every((word) => word.startsWith("-"));
  return isOwnOption ? command(args.slice(at + 1)) : [];
};

/** A package's program may be given to Node.js by its path. */
const node: Wrapper = (args) => {
  const { operands } = parseOptions(args, "-r --require --import -e --eval -p --print");
  return /(?:^|\/)\.?bin\/[^/]+$/.test(operands[0] ?? "") ? command(operands) : [];
};

const PACKAGE_OPTIONS = "-C --dir --cwd --prefix -F --filter --workspace";

const npx = runs("-p --package -w --workspace --prefix --registry --cache", { scriptIn: "-c --call" });

const packageScript: Wrapper = (given) => {
  const [name, ...args] = parseOptions(given, PACKAGE_OPTIONS).operands.filter((word) => word !== "--");
  return name ? [{ kind: "package_script", name, args }] : [];
};

/** pnpm, Yarn and Bun take the name of a package's script or of its program alike. */
const scriptOrProgram: Wrapper = (args) => [...packageScript(args), ...runs(PACKAGE_OPTIONS)(args)];

/** A package manager's own commands that have a program's name. */
const OWN_COMMANDS = new Set("add deploy env i install link list ls patch publish remove rm test".split(" "));

const packageManager = dispatches(
  PACKAGE_OPTIONS,
  {
    exec: runs(PACKAGE_OPTIONS, { scriptIn: "-c --shell-mode" }),
    dlx: npx,
    x: npx,
    run: scriptOrProgram,
    workspace: ([, ...args]) => packageManager(args),
  },
  (args) => (OWN_COMMANDS.has(args[0] ?? "") ? packageScript(args) : scriptOrProgram(args)),
);

const uvRun = runs("-p --python -w --with --from --project --directory --package --group --extra --env-file");

const withRun = (valued = "") => dispatches("", { run: runs(valued) });

const containers: Wrapper = (args) => (args.includes("run") || args.includes("exec") ? unknown() : []);

const SHELLS = ["sh", "bash", "zsh", "dash", "ksh", "ash"];

const WRAPPERS: Record<string, Wrapper> = {
  ...Object.fromEntries(SHELLS.map((name) => [name, shell])),
  source,
  ".": source,
  eval: script,
  trap: (args) => script(parseOptions(args).operands.slice(0, 1)),
  watch: (args) => script(parseOptions(args, "-n --interval").operands),
  ssh,
  find,
  node,
  python,

  builtin: runs(),
  busybox: runs(),
  caffeinate: runs("-t -w"),
  command: runs("", { inert: "-v -V" }),
  corepack: runs(),
  "cross-env": runs(),
  doas: runs("-u -C"),
  dotenv: runs("-e -f -v"),
  env: runs("-u --unset -C --chdir", { scriptIn: "-S --split-string" }),
  exec: runs("-a"),
  ionice: runs("-c -n"),
  nice: runs("-n --adjustment"),
  nohup: runs(),
  setsid: runs(),
  stdbuf: runs("-i -o -e"),
  strace: runs("-o -e -s -p"),
  sudo: runs("-u --user -g --group -p -C -D --chdir -R -T -U", { inert: "-l --list" }),
  time: runs("-f --format -o --output"),
  timeout: runs("-s --signal -k --kill-after", { skipped: 1 }),
  xargs: runs("-a -d -E -I -L -n -P -s --max-args --max-procs --delimiter"),
  "xvfb-run": runs("-n -s -e"),

  npx,
  bunx: npx,
  pnpx: npx,
  npm: dispatches(
    `${PACKAGE_OPTIONS} -w`,
    { exec: npx, x: npx, run: packageScript, "run-script": packageScript },
    (args) => (["test", "start"].includes(args[0] ?? "") ? packageScript(args) : []),
  ),
  pnpm: packageManager,
  yarn: packageManager,
  bun: packageManager,
  uvx: uvRun,
  uv: dispatches("--project --directory", { run: uvRun, tool: dispatches("", { run: uvRun }) }),
  bundle: dispatches("", { exec: runs() }),
  conda: withRun("-n --name -p --prefix"),
  hatch: withRun(),
  pdm: withRun(),
  pipenv: withRun(),
  pipx: withRun("--spec"),
  poetry: withRun(),

  docker: containers,
  kubectl: containers,
  podman: containers,
  ...Object.fromEntries(
    "alias chroot direnv fish flock mise nix nix-shell parallel pwsh screen script su tmux"
      .split(" ")
      .map((name) => [name, unknown]),
  ),
};

/** A program's name without its folder, or the version that `npx` takes. */
export function programName(word: string): string {
  return posix.basename(word).replace(/(?<=.)@.*$/, "");
}

export const isShell = (program: string) => SHELLS.includes(programName(program));

export function innerOf([program = "", ...args]: string[]): Inner[] {
  const wrapper = own(WRAPPERS, programName(program).replace(/^python[\d.]+$/, "python"));
  if (wrapper) return wrapper(args);
  return program.includes("/") ? [{ kind: "file", path: program }] : [];
}
