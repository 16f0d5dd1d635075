import { useEffect, useRef, useState } from "react";
import { toast } from "sonner";
import { v4 as newKey } from "uuid";
import { conflict, unavailable } from "@/lib/core/errors";
import type { RunEvent } from "@/lib/core/playground/events";
import { MAX_FOLLOW_UPS } from "@/lib/core/playground/limits";
import { useViewer } from "../shell/viewer";
import { pruned, type Answer, type Cell, type Change, type Draft, type Evaluator, type Row } from "./draft";
import { hasOwnRubric, jobsOf, setupOf, type Job, type Only } from "./plan-run";
import { runEvents } from "./run-events";
import { scoreSignature } from "./signatures";
import { isBlank } from "./typed-fields";

/** A cell that is being worked on. `turn` is the answer that is coming, and is null once only scores are. */
export interface Live {
  turn: number | null;
  text: string;
}

const UNCHANGED = "unchanged";

function withAnswer(cell: Cell | undefined, { signature }: Job, turn: number, answer: Answer): Cell {
  if (cell && turn > 0) return { ...cell, answers: [...cell.answers.slice(0, turn), answer] };
  return { signature, answers: [answer], scores: {}, before: cell?.answers[0]?.output ?? cell?.before };
}

function withScore(cell: Cell, evaluator: Evaluator, row: Row, score: Cell["scores"][string]): Cell {
  const last = cell.scores[evaluator.id];
  const signature = scoreSignature({ ...evaluator, rubric: undefined }, row);
  const grade = [last, last?.saved].find((each) => each?.signature === signature)?.grade;
  const saved = grade && hasOwnRubric(evaluator) ? { signature, grade } : undefined;
  return { ...cell, scores: { ...cell.scores, [evaluator.id]: { ...score, saved } } };
}

function withReplySent({ reply, ...row }: Row): Row {
  return reply?.trim() && row.followUps.length < MAX_FOLLOW_UPS
    ? { ...row, followUps: [...row.followUps, reply], reply: "" }
    : { ...row, reply };
}

const cutShort = (partial: string, error: string): Answer => ({
  output: null,
  partial,
  error,
  tools: [],
  isTruncated: false,
  latencyMs: null,
  costUsd: null,
});

/** One run at a time. Leaving the page stops it. */
export function useRun(given: Draft, change: Change, onError: (error: unknown) => void) {
  const { teamId } = useViewer();
  const [live, setLive] = useState<Record<string, Live>>({});
  const running = useRef<AbortController>(null);
  const stop = () => running.current?.abort();
  useEffect(() => stop, []);
  // That toast's button runs the draft as it was.
  useEffect(() => () => void toast.dismiss(UNCHANGED), [given]);

  function changeCell({ key }: Job, update: (cell: Cell | undefined) => Cell | undefined) {
    change((draft) => {
      const cell = update(draft.cells[key]);
      return cell ? pruned({ ...draft, cells: { ...draft.cells, [key]: cell } }) : draft;
    });
  }

  async function perform(draft: Draft, jobs: Job[], signal: AbortSignal): Promise<void> {
    const open = new Map(jobs.map((job) => [job, { turn: job.isAsking ? job.kept.length : null, text: "" }]));
    const show = () => setLive(Object.fromEntries([...open].map(([{ key }, state]) => [key, state])));

    function take(job: Job, event: RunEvent) {
      if (event.type === "text") {
        const text = (open.get(job)?.text ?? "").slice(0, event.from) + event.text;
        open.set(job, { turn: event.turn, text });
      } else if (event.type === "answer") {
        const { turn, answer } = event;
        const goesOn = answer.output && turn < (draft.rows[job.row]?.followUps.length ?? 0);
        open.set(job, { turn: goesOn ? turn + 1 : null, text: "" });
        changeCell(job, (cell) => withAnswer(cell, job, turn, answer));
      } else if (event.type === "score") {
        const score = { signature: job.scoreSignatures[event.evaluator] ?? "", grade: event.grade };
        const evaluator = draft.evaluators[event.evaluator] as Evaluator;
        const row = draft.rows[job.row] as Row;
        changeCell(job, (cell) => cell && withScore(cell, evaluator, row, score));
      } else if (event.type === "refused") onError(conflict(event.message));
      else open.delete(job);
    }

    const input = {
      ...setupOf(draft),
      jobs: jobs.map(({ row, variant, kept, evaluators }) => ({ row, variant, kept, evaluators })),
      requestKey: newKey(),
    };
    show();
    for await (const event of runEvents(teamId, input, signal)) {
      take(jobs[event.job] as Job, event);
      show();
    }

    for (const [job, { turn, text }] of open)
      if (turn !== null && text !== "")
        changeCell(job, (cell) =>
          withAnswer(cell, job, turn, cutShort(text, signal.aborted ? "Stopped." : "Cut off.")),
        );
    if (open.size > 0)
      throw unavailable(
        "The connection to Assay broke, which stopped the run. Run again for what is missing.",
      );
  }

  /** Sends any follow-up that has been typed, too. */
  async function run(only?: Only): Promise<void> {
    if (running.current) return;
    const withReplies = (now: Draft): Draft => ({
      ...now,
      rows: now.rows.map((row) => ((only?.row ?? row.key) === row.key ? withReplySent(row) : row)),
    });
    const draft = withReplies(given);
    const jobs = jobsOf(draft, only);
    if (jobs.length === 0) {
      if (draft.rows.every(({ source }) => isBlank(source)))
        return void toast("Type an input, or add cases.", { id: "empty" });
      const action = { label: "Run all again", onClick: () => void run({ isAgain: true }) };
      return void toast("Nothing has changed since the last run.", { id: UNCHANGED, action });
    }

    const { signal } = (running.current = new AbortController());
    change(withReplies);
    onError(null);
    await perform(draft, jobs, signal).catch((error) => signal.aborted || onError(error));
    running.current = null;
    setLive({});
  }

  return { run, stop, live, isRunning: Object.keys(live).length > 0 };
}
