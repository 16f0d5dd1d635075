import { spawn, type ChildProcessWithoutNullStreams } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { secretFilter } from "@/lib/engine/calls/hide-secrets";
import { keysAmong } from "../environment";
import { cleanUpOnExit } from "./clean-up";
import { MARK } from "./process-tree";

const MOST_OUTPUT = 32 * 2 ** 20;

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
  // The mark is known to the watchdog before the program starts, in case this process is killed just then.
  const endMarked = cleanUpOnExit({ mark });
  let child: ChildProcessWithoutNullStreams;
  try {
    child = spawn(program, args, { cwd, env: { ...env, [MARK]: mark } as never, detached: true });
  } catch (error) {
    endMarked();
    return { code: null, error: error as NodeJS.ErrnoException };
  }

  const end = cleanUpOnExit({ mark, group: child.pid });
  let stoppedBy: ProcessResult["stoppedBy"];
  let size: number = 0;
  const endBy = (reason: ProcessResult["stoppedBy"]) => ((stoppedBy ??= reason), end());
  const timer = setTimeout(endBy, timeoutSeconds * 1000, "timeout");
  const onStop = () => endBy("stop");
  stop?.addEventListener("abort", onStop);
  if (stop?.aborted) onStop();

  const filters = (["stdout", "stderr"] as const).map((stream) => {
    const filter = secretFilter(keysAmong(Object.keys(env)), (text) => onOutput(stream, text));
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
