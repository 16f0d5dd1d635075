import { spawnSync } from "node:child_process";
import path from "node:path";

export const root = path.dirname(import.meta.dirname);

/**
 * Runs a fixed command line in the project's folder, with the project's tools on the path.
 *
 * @param {string} command
 * @param {Record<string, string>} [env]
 * @param {"inherit" | "pipe"} [stdio]
 */
export function tryRun(command, env = {}, stdio = "inherit") {
  const PATH = [path.join(root, "node_modules", ".bin"), process.env.PATH].join(path.delimiter);
  return spawnSync(command, {
    cwd: root,
    shell: true,
    stdio,
    encoding: "utf8",
    maxBuffer: Infinity,
    env: { ...process.env, PATH, CHECKPOINT_DISABLE: "1", NEXT_TELEMETRY_DISABLED: "1", ...env },
  });
}

/**
 * Shows the command's output only if it fails, which ends this process too.
 *
 * @param {string} command
 * @param {Record<string, string>} [env]
 */
export function runQuietly(command, env) {
  const { status, stdout, stderr } = tryRun(command, env, "pipe");
  if (status === 0) return;
  console.error(`${stdout}${stderr}\n"${command}" failed.`);
  process.exit(1);
}
