import { useQueryClient } from "@tanstack/react-query";
import { useRouter } from "next/navigation";
import { useEffect } from "react";
import { useRequestQuery } from "@/components/data/use-request";
import type { ExperimentRun } from "@/lib/actions/views";

/** Polls a running experiment, and refreshes the page when it stops, or reaches or leaves a cap. */
export function useLiveRun(fromServer: ExperimentRun): { run: ExperimentRun; error: Error | null } {
  const client = useQueryClient();
  const router = useRouter();

  const { data: run = fromServer, error } = useRequestQuery(
    "getRun",
    { experimentId: fromServer.id },
    {
      initialData: fromServer,
      staleTime: Infinity,
      refetchInterval: ({ state }) => (state.data?.moving ? 700 : false),
    },
  );

  useEffect(() => {
    client.setQueryData(["getRun", { experimentId: fromServer.id }], fromServer);
    void client.invalidateQueries(
      { predicate: ({ queryKey }) => queryKey[0] !== "getRun" },
      { cancelRefetch: !fromServer.moving },
    );
  }, [client, fromServer]);

  const hasStopped =
    fromServer.moving && (!run.moving || (run.status === "waiting") !== (fromServer.status === "waiting"));
  useEffect(() => {
    if (hasStopped) router.refresh();
  }, [hasStopped, router]);

  return { run, error };
}
