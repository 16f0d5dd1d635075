import { sum } from "@/lib/core/stats/moments";
import { formatNumber, formatUsd } from "@/lib/core/values/format";
import { asText, parseJson } from "@/lib/core/values/json";
import { formatCount, linesOf } from "@/lib/core/values/text";
import { note, print, printable } from "@/lib/platform/terminal";
import type { Watcher } from "../execute";
import { Journal } from "../journal/journal";
import { faultsOf } from "../journal/named-attempt";

const BAR = 24;

function formatTimeLeft(seconds: number): string {
  return seconds < 90
    ? `${Math.ceil(seconds)} s`
    : seconds < 5400
      ? `${Math.round(seconds / 60)} min`
      : `${(seconds / 3600).toFixed(1)} h`;
}

/** A bar on a terminal, and elsewhere a line every ten seconds. */
export function showProgress(journal: Journal, isVerbose: boolean): Watcher {
  const { stderr } = process;
  const isTerminal = stderr.isTTY && process.env.TERM !== "dumb";
  const total = sum(journal.slots.map(({ length }) => length));
  const start = performance.now();
  let done = 0;
  let fresh = 0;
  let faulty = 0;
  let isWaiting = false;

  function status(): string {
    const rate = fresh / ((performance.now() - start) / 1000);
    return [
      `${formatCount(done)}/${formatCount(total)}`,
      rate > 0 && `${formatNumber(rate < 10 ? rate : Math.round(rate))}/s`,
      rate > 0 && `${formatTimeLeft((total - done) / rate)} left`,
      `${formatCount(faulty)} not passing`,
      journal.spent.calls > 0 &&
        (journal.spent.costUsd === null
          ? "cost unknown"
          : formatUsd(journal.spent.costUsd) + (journal.spent.unpriced > 0 ? "+" : "")),
      isWaiting && "rate limited",
    ]
      .filter(Boolean)
      .join(" · ");
  }

  const erase = () => isTerminal && stderr.write("\r\x1b[K");
  function draw() {
    if (!isTerminal) return note(status());
    const filled = Math.floor((BAR * done) / total);
    stderr.write(
      `\r${`${"█".repeat(filled)}${"░".repeat(BAR - filled)} ${status()}`.slice(0, (stderr.columns || 80) - 1)}\x1b[K`,
    );
  }
  const timer = setInterval(draw, isTerminal ? 100 : 10_000);

  return {
    onAttempt(attempt, answer, isNew) {
      const faults = faultsOf(attempt, answer);
      done++;
      fresh += Number(isNew);
      faulty += Number(faults.length > 0);
      if (!isVerbose || !isNew) return;

      erase();
      const output = answer.output === undefined ? [] : asText(parseJson(answer.output)).split(/\r?\n/);
      const lines = [
        `${faults.length > 0 ? "FAIL" : "ok  "} ${attempt.label}`,
        ...output.map((line) => `     | ${line}`),
        ...faults.map((fault) => `     ${fault}`),
      ];
      void print(lines.map(printable).join("\n"));
    },
    onStart: isVerbose
      ? (attempt) => (text) => {
          erase();
          for (const line of linesOf(text)) void print(printable(`${attempt.label} | ${line}`));
        }
      : undefined,
    onWait: (until) => void (isWaiting = until !== null),
    end: () => (clearInterval(timer), void erase()),
  };
}
