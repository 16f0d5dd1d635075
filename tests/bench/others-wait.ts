import { setTimeout as sleep } from "node:timers/promises";
import { milliseconds, seconds } from "./measure";

/** Does the work while someone else keeps asking for a list. A refusal is an outcome too. */
export async function whileOthersWait({ api }, work) {
  let [isDone, longest, outcome] = [false, 0, "done"];
  const done = seconds(async () => work().catch((error) => (outcome = error.message.slice(-60)))).finally(
    () => (isDone = true),
  );
  for (; !isDone; await sleep(20))
    longest = Math.max(longest, await milliseconds(() => api("GET", "/agents")));
  return { outcome, "takes (s)": await done, "others wait (ms)": longest };
}
