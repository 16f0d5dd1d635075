import { spawn, type ChildProcessWithoutNullStreams } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { secretFilter, secretsAmong } from "../environment";
import { cleanUpOnExit } from "./scratch";

const MARK = "ASSAY_ATTEMPT";

const MOST_OUTPUT = 32 * 2 ** 20;

function kill(id: number): void {
  try {
    process.kill(id, "SIGKILL");
  } catch {
    // The process has already ended.
  }
}

/** Empty where the process has ended, or is another user's. */
function aboutProcess(id: number, file: "environ" | "stat"): string {
  try {
    return readFileSync(`/proc/${id}/${file}`, "latin1");
  } catch {
    return "";
  }
}

/**
 * The processes that inherited the marker variable, and all that they started. This also finds those that have left
 * the process group, or were given an environment of their own.
 */
function markedProcesses(mark: string): number[] {
  const ids = (existsSync("/proc") ? readdirSync("/proc") : []).map(Number).filter(Number.isInteger);
  const found = new Set(ids.filter((id) => aboutProcess(id, "environ").includes(`${MARK}=${mark}`)));
  if (found.size === 0) return [];

  // The parent's id is the second field after the program's name, which is in brackets.
  const parentOf = (id: number) => Number(aboutProcess(id, "stat").split(") ").at(-1)?.split(" ")[1]);
  const parents = ids.map((id) => ({ id, parent: parentOf(id) }));
  for (const ancestor of found) for (const { id, parent } of parents) if (parent === ancestor) found.add(id);
  return [...found];
}

function endTree(id: number | undefined, mark: string): void {
  // Find the processes first, since a child cannot be traced once its parent has ended.
  let left = markedProcesses(mark);
  if (id) kill(-id);
  // A process may start another just as it is ended.
  for (let round = 0; left.length > 0 && round < 20; round++, left = markedProcesses(mark))
    left.forEach(kill);
}

export interface Launch {
  argv: string[];
  cwd: string;
  env: Record<string, string>;
  stdin?: string;
  timeoutSeconds: number;
  /** Ends the process early. */
  stop?: AbortSignal;
  onOutput(stream: "stdout" | "stderr", text: string): void;
  /** Gets the standard output with its secrets, to be graded. */
  onAnswer?(text: string): void;
}

export interface ProcessResult {
  /** Null if a signal ended the process. */
  code: number | null;
  stoppedBy?: "timeout" | "too_large" | "stop";
  /** Why the process could not be started. */
  error?: NodeJS.ErrnoException;
}

/** Runs a program with no shell. Whatever it started ends with it, and `onOutput` gets no secret that it was given. */
export async function runProcess(launch: Launch): Promise<ProcessResult> {
  const { argv, cwd, env, stdin, timeoutSeconds, stop, onOutput, onAnswer } = launch;
  const [program = "", ...args] = argv;
  const mark = randomUUID();
  let child: ChildProcessWithoutNullStreams;
  try {
    child = spawn(program, args, { cwd, env: { ...env, [MARK]: mark } as never, detached: true });
  } catch (error) {
    return { code: null, error: error as NodeJS.ErrnoException };
  }

  const end = cleanUpOnExit(() => endTree(child.pid, mark));
  let [stoppedBy, size]: [ProcessResult["stoppedBy"], number] = [undefined, 0];
  const endBy = (reason: ProcessResult["stoppedBy"]) => ((stoppedBy ??= reason), end());
  const timer = setTimeout(endBy, timeoutSeconds * 1000, "timeout");
  const onStop = () => endBy("stop");
  stop?.addEventListener("abort", onStop);
  if (stop?.aborted) onStop();

  const filters = (["stdout", "stderr"] as const).map((stream) => {
    const filter = secretFilter(secretsAmong(Object.keys(env)), (text) => onOutput(stream, text));
    child[stream].setEncoding("utf8").on("data", (text: string) => {
      size += text.length;
      if (size > MOST_OUTPUT) return endBy("too_large");
      if (stream === "stdout") onAnswer?.(text);
      filter.add(text);
    });
    return filter;
  });
  // The program need not read its input.
  child.stdin.on("error", () => {}).end(stdin);
  const closed = once(child, "close").catch(() => {});

  try {
    const [code] = (await once(child, "exit")) as [number | null];
    clearTimeout(timer);
    // Children may hold the output open, so end them before waiting for the rest of it.
    end();
    await Promise.race([closed, sleep(2000, null, { ref: false })]);
    for (const filter of filters) filter.end();
    return { code, stoppedBy };
  } catch (error) {
    return { code: null, error: error as NodeJS.ErrnoException };
  } finally {
    clearTimeout(timer);
    stop?.removeEventListener("abort", onStop);
    end();
  }
}
