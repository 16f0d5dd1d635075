import { useRef } from "react";
import { v4 as newKey } from "uuid";
import { AppError } from "@/lib/core/errors";

/**
 * Gives a call that appends or pays a request key, which stays the same until the call is known to have acted.
 * So a press again after a lost reply gets that reply. It is for one request at a time.
 */
export function useRequestKey<Input extends { requestKey?: string }, Output>(
  send: (input: Input) => Promise<Output>,
): (input: Input) => Promise<Output> {
  const key = useRef<string>(undefined);

  return async (input) => {
    const requestKey = (key.current ??= newKey());
    try {
      const output = await send({ ...input, requestKey });
      key.current = undefined;
      return output;
    } catch (error) {
      if (!(error instanceof AppError) || error.code !== "request_key_conflict") throw error;
      key.current = undefined;
      throw new AppError(
        error.code,
        "Your earlier try did go through, without your latest changes. Press again only if you want this one as well.",
      );
    }
  };
}
