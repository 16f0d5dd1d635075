import { execFileSync } from "node:child_process";
import { closeSync, constants, openSync, readSync } from "node:fs";
import { shellQuoted } from "@/lib/core/values/text";

/** How often the pipe is emptied. A stand-in waits for that only when the pipe is full. */
const DRAIN_MS = 50;

/** What a stand-in prints if it cannot write. Its script has this in pieces, so printing the script is no false alarm. */
export const UNRECORDED = "A stand-in could not record its call.";

/** The line of a stand-in's script that records its call. */
export function recordingLine(pipe: string, name: string): string {
  // One write, with a count before the arguments, so that no argument and no other call can run into it.
  const record = `printf '%s\\0' "$#" ${shellQuoted(name)} "$@" >>${shellQuoted(pipe)}`;
  return `${record} || echo ${UNRECORDED.split(" ").map(shellQuoted).join(" ")} >&2`;
}

/** Collects the stand-ins' calls through a named pipe, which even a read-only sandbox can write to. */
export function openCallLog(pipe: string) {
  execFileSync("mkfifo", [pipe]);
  // Opened for writing too, so that the pipe does not end when a stand-in closes it.
  let descriptor: number | undefined = openSync(pipe, constants.O_RDWR | constants.O_NONBLOCK);
  const chunks: Buffer[] = [];
  const buffer = Buffer.alloc(2 ** 16);

  function drain(): void {
    try {
      while (descriptor !== undefined)
        chunks.push(Buffer.from(buffer.subarray(0, readSync(descriptor, buffer))));
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "EAGAIN") throw error;
    }
  }
  const timer = setInterval(drain, DRAIN_MS);

  return {
    /** Each call as the program's name and its arguments. */
    calls(): string[][] {
      drain();
      const fields = Buffer.concat(chunks).toString().split("\0");
      const calls: string[][] = [];
      for (let at = 0; at < fields.length - 1;) {
        const end = at + (Number(fields[at]) || 0) + 2;
        calls.push(fields.slice(at + 1, end));
        at = end;
      }
      return calls;
    },
    close(): void {
      clearInterval(timer);
      drain();
      if (descriptor !== undefined) closeSync(descriptor);
      descriptor = undefined;
    },
  };
}
