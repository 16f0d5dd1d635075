import { spawnSync } from "node:child_process";
import path from "node:path";

export const root = path.dirname(import.meta.dirname);

/**
 * Runs a fixed command line in the project's folder, with the project's tools on the path.
 *
 * @param {string} command
 * @param {Record<string, string>} [env]
 * @returns {boolean} whether it succeeded
 */
export function tryRun(command, env = {}) {
  const PATH = [path.join(root, "node_modules", ".bin"), process.env.PATH].join(path.delimiter);
  const { status } = spawnSync(command, {
    cwd: root,
    shell: true,
    stdio: "inherit",
    env: { ...process.env, PATH, CHECKPOINT_DISABLE: "1", NEXT_TELEMETRY_DISABLED: "1", ...env },
  });
  return status === 0;
}

/**
 * @param {string} command
 * @param {Record<string, string>} [env]
 */
export function run(command, env) {
  if (tryRun(command, env)) return;
  console.error(`"${command}" failed. Its output is above.`);
  process.exit(1);
}
