import { queryOptions } from "@tanstack/react-query";
import { AppError } from "@/lib/core/errors";
import { useRequest } from "../../data/use-request";

/** How long to wait before a request that got no reply is sent again. */
export const RETRY_MS = 3000;

export const isUnreachable = (error: unknown) => error instanceof AppError && error.code === "unavailable";

export const scenarioKey = (scenarioId: string) => ["getScenario", scenarioId];

/** One set of options for showing a scenario and for loading it ahead, so that both use the same cache. */
export function useScenarioOptions() {
  const request = useRequest();
  return (scenarioId: string, reveal = false) =>
    queryOptions({
      queryKey: [...scenarioKey(scenarioId), reveal],
      queryFn: ({ signal }) => request("getScenario", { scenarioId, reveal }, { signal }),
      // A scenario with no output may get one when someone else presses Run.
      staleTime: ({ state }) => (state.data?.state === "ready" && !reveal ? 60_000 : 0),
      refetchInterval: ({ state }) =>
        state.data?.state === "running" ? 400 : isUnreachable(state.error) && RETRY_MS,
      refetchOnReconnect: true,
    });
}
