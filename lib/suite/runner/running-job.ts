import { fork } from "node:child_process";
import { once } from "node:events";
import { MAX_LOG, type AttemptReport, type JobRequest } from "@/lib/core/suite/runner";
import { storable } from "@/lib/core/values/text";
import { packageFile } from "@/lib/platform/config";
import type { RunnerSettings } from "./offer";

/** The most log characters in one request. Once escaped, each can take six bytes. */
const REPORTED_AT_ONCE = 8000;

const MOST_REPORTS = 10;

export interface JobOrder extends RunnerSettings {
  request: JobRequest;
}

export type JobEvent =
  | ({ is: "attempt" } & Omit<AttemptReport, "offset">)
  /** `result` is JSON text. */
  | { is: "end"; message: string; experimentIds?: string[]; result?: string };

type Ending = Extract<JobEvent, { is: "end" }>;

/** Starts a job's process, and buffers its reports until the server has them. */
export function startJob(id: string, order: JobOrder) {
  // The job gets its own process group, so that Ctrl+C reaches it only once, through the runner.
  const child = fork(packageFile("dist", "job.js"), {
    detached: true,
    execArgv: [],
    stdio: ["ignore", "inherit", "inherit", "ipc"],
  });
  const reports = new Map<string, AttemptReport & { isTold: boolean }>();
  let ending: Ending = { is: "end", message: "The job's process ended early. See the runner's terminal." };

  child.on("message", (event: JobEvent) => {
    if (event.is === "end") return void (ending = event);
    const { is: _, text, ...about } = event;
    const key = JSON.stringify([about.caseId, about.repetition, about.side]);
    const { offset = 0, text: waiting = "" } = reports.get(key) ?? {};
    const whole = waiting + storable(text);
    const room = MAX_LOG - offset;
    reports.set(key, {
      ...about,
      offset,
      isTold: false,
      text: whole.length > room ? `${whole.slice(0, Math.max(0, room - 1))}…`.slice(0, room) : whole,
    });
  });
  child.send(order);

  const job = {
    id,
    /** Set once the process has exited. */
    ending: undefined as Ending | undefined,
    isStopping: false,
    stop() {
      if (!job.isStopping) child.kill("SIGTERM");
      job.isStopping = true;
    },

    /** Sends some of the buffered reports, and drops them only once the server has answered. */
    async report<Reply>(send: (attempts: AttemptReport[]) => Promise<Reply>): Promise<Reply> {
      const waiting = [...reports].filter(([, { isTold }]) => !isTold).slice(0, MOST_REPORTS);
      const length = Math.floor(REPORTED_AT_ONCE / Math.max(1, waiting.length));
      const sent = waiting.map(([key, { isTold: _, ...report }]) => ({
        key,
        report: { ...report, text: report.text.slice(0, length).replace(/[\ud800-\udbff]$/, "") },
      }));
      const reply = await send(sent.map(({ report }) => report));

      for (const { key, report } of sent) {
        const now = reports.get(key) ?? report;
        const text = now.text.slice(report.text.length);
        reports.set(key, {
          ...now,
          text,
          offset: now.offset + report.text.length,
          isTold: text === "" && now.status === report.status,
        });
      }
      return reply;
    },
    hasNews: () => [...reports.values()].some(({ isTold }) => !isTold),
  };
  void once(child, "close").then(() => (job.ending = ending));
  return job;
}

export type RunningJob = ReturnType<typeof startJob>;
