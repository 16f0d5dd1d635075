import { programName } from "@/lib/engine/evaluators/shell/wrappers";

// Codex runs each command in a login shell, which resets PATH, and its settings may keep our hooks from that shell.

/** Where the command names Codex itself, as in `npx @openai/codex exec`. Else -1. */
export function codexIndexIn(argv: string[]): number {
  const exec = argv.findLastIndex((word) => word === "exec" || word === "e");
  return argv.findIndex((word, index) => index < exec && /^codex(?:\.js)?$/.test(programName(word)));
}

/** The options that keep the stand-ins first in Codex's shells. `hooks` are the variables that load our hooks. */
export function codexOptions(hooks: Record<string, string>): string[] {
  const variables = Object.entries(hooks).map(
    ([name, value]) => `shell_environment_policy.set.${name}=${JSON.stringify(value)}`,
  );
  return ["allow_login_shell=false", ...variables].flatMap((setting) => ["-c", setting]);
}
