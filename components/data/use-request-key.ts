import { usePathname } from "next/navigation";
import { useRef } from "react";
import { v4 as newKey } from "uuid";
import { AppError } from "@/lib/core/errors";
import { useDraftStore } from "./use-draft-store";

/** After this long, repeating a request counts as a new one. */
const KEPT_MS = 60 * 60_000;

/**
 * Adds an idempotency key to a call that appends or pays, and keeps the key until the call is known to have acted.
 * Pressing again after a lost reply then gets that reply, even after a reload. It handles one request at a time.
 */
export function useRequestKey<Input extends { requestKey?: string }, Output>(
  name: string,
  send: (input: Input) => Promise<Output>,
): (input: Input) => Promise<Output> {
  const key = useRef<string>(undefined);
  const store = useDraftStore<{ key: string; at: number }>(`request ${name} ${usePathname()}`);

  function forget() {
    key.current = undefined;
    store.write(null);
  }

  return async (input) => {
    const kept = store.read();
    const requestKey = (key.current ??= kept && Date.now() - kept.at < KEPT_MS ? kept.key : newKey());
    store.write({ key: requestKey, at: Date.now() });
    try {
      const output = await send({ ...input, requestKey });
      forget();
      return output;
    } catch (error) {
      if (!(error instanceof AppError) || error.code !== "request_key_conflict") throw error;
      forget();
      throw new AppError(
        error.code,
        "Your earlier try did go through, without your latest changes. Press again only if you want this one as well.",
      );
    }
  };
}
