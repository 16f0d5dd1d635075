import { refresh } from "next/cache";
import type { Result } from "@/lib/core/errors";
import { sessionActor } from "@/lib/services/people/session";
import { toResult } from "@/lib/services/to-result";
import type { UseCase } from "@/lib/services/use-case";

export type Action<Input, Output> = (teamId: string, input: Input) => Promise<Result<Output>>;

/** Runs a use case as whoever is signed in. The page reloads its data after a change, or a clash with a newer one. */
export function action<Input, Output>(useCase: UseCase<Input, Output>): Action<Input, Output> {
  return async (teamId, input) => {
    const result = await toResult(async () => useCase(await sessionActor(teamId), input));
    if (result.ok || result.error.code === "revision_conflict") refresh();
    return result;
  };
}
