import { withoutSecretsSoFar, type Secret } from "../calls/hide-secrets";
import { splitReasoning } from "../calls/reasoning";

/** The whole text is read again for each update, so updates are spaced out. The first words never wait. */
const PAUSE_MS = 40;

/** So few updates hold little text. If one of them is slow, the process was held up by something else. */
const FEW_UPDATES = 20;

/** Shows an answer as it grows, with no reasoning and no secret. `onText` gets all of it so far. */
export function liveText(secrets: () => Secret[], onText: (text: string) => void) {
  let shown = "";
  let updates = 0;
  let waiting: (() => string) | undefined;
  let pause: NodeJS.Timeout | undefined;

  /** Whether there is any text yet. */
  function show(read: () => string): boolean {
    try {
      const whole = read();
      const text = withoutSecretsSoFar(splitReasoning(whole).text, secrets());
      if (text !== shown) onText((shown = text));
      return whole !== "";
    } catch {
      // This may run on a timer, where an error would end the process. The whole reply is judged when it has come.
      return true;
    }
  }

  function flush(): void {
    const read = waiting;
    [waiting, pause] = [undefined, undefined];
    if (!read) return;

    const start = performance.now();
    const hasBegun = show(read);
    // A very long reply must not take the process over.
    const tookMs = performance.now() - start;
    if (hasBegun || (++updates > FEW_UPDATES && tookMs > 5))
      pause = setTimeout(flush, Math.max(PAUSE_MS, tookMs * 5));
  }

  return {
    update(read: () => string): void {
      waiting = read;
      if (!pause) flush();
    },
    end: () => clearTimeout(pause),
  };
}
