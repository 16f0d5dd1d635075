import { queryOptions } from "@tanstack/react-query";
import { useRequest } from "../../data/use-request";

export const scenarioKey = (scenarioId: string) => ["getScenario", scenarioId];

/** One set of options for showing a scenario and for loading it ahead, so that both use the same cache. */
export function useScenarioOptions() {
  const request = useRequest();
  return (scenarioId: string, reveal = false) =>
    queryOptions({
      queryKey: [...scenarioKey(scenarioId), reveal],
      queryFn: ({ signal }) => request("getScenario", { scenarioId, reveal }, { signal }),
      // One that has no output may get it from someone else's Run.
      staleTime: ({ state }) => (state.data?.state === "ready" && !reveal ? 60_000 : 0),
      refetchInterval: ({ state }) => state.data?.state === "running" && 400,
    });
}
