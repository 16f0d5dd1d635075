import { useQuery, useQueryClient } from "@tanstack/react-query";
import { useAtomValue } from "jotai";
import { useEffect, useState } from "react";
import { useRequest } from "@/components/data/use-request";
import { lastSavedAtom, useOutbox } from "./outbox";
import { RETRY_MS, useScenarioOptions } from "./use-scenario";

/** After this long, the holds on dealt scenarios may have expired. */
const FRESH_MS = 8 * 60_000;

const stamped = async <T>(reply: Promise<T>) => ({ at: Date.now(), ...(await reply) });

/** The scenarios that a reviewer has seen on this visit, and those dealt and loaded ahead. */
export function useScenarioQueue(reviewId: string) {
  const request = useRequest();
  const client = useQueryClient();
  const optionsFor = useScenarioOptions();

  const [trail, setTrail] = useState<string[]>([]);
  const [index, setIndex] = useState(0);
  const [finished, setFinished] = useState(new Map<string, "labelled" | "skipped">());
  const [trustedFrom, setTrustedFrom] = useState(0);

  const fromId = trail.at(-1);
  const isAtEnd = index === trail.length;
  const deal = useQuery({
    queryKey: ["dealScenarios", reviewId, fromId, isAtEnd],
    queryFn: () => stamped(request("dealScenarios", { reviewId, fromId })),
    gcTime: 0,
    refetchInterval: ({ state }) => (isAtEnd || state.error ? RETRY_MS : false),
    refetchOnReconnect: true,
  });

  // Keep the last deal until the next arrives, which may take long without a network.
  const [lastDeal, setLastDeal] = useState(deal.data);
  if (deal.data && deal.data !== lastDeal) setLastDeal(deal.data);

  // The count comes from the server. Labels are never removed, so the highest count is the latest.
  const lastSaved = useAtomValue(lastSavedAtom);
  const counted = Math.max(
    lastDeal?.labelled ?? 0,
    lastSaved?.reviewId === reviewId ? lastSaved.labelled : 0,
  );
  const [labelled, setLabelled] = useState(0);
  if (counted > labelled) setLabelled(counted);

  // The server may deal a scenario whose label is still in the outbox from an earlier visit or another tab.
  const unsaved = useOutbox().filter((save) => save.reviewId === reviewId && save.kind === "rating");
  const waiting = unsaved.find(({ scenarioId }) => finished.get(scenarioId) !== "labelled");
  if (waiting) setFinished(new Map(finished).set(waiting.scenarioId, "labelled"));

  const dealt = lastDeal && lastDeal.at >= trustedFrom && !waiting ? lastDeal.scenarioIds : [];
  const upcoming = dealt.slice(dealt.indexOf(fromId ?? "") + 1).filter((id) => !finished.has(id));
  const [following] = upcoming;
  if (isAtEnd && following) setTrail([...trail, following]);

  useEffect(() => {
    for (const id of upcoming) void client.prefetchQuery(optionsFor(id));
  });

  function advance() {
    if (Date.now() - (lastDeal?.at ?? 0) > FRESH_MS) setTrustedFrom(Date.now());
    setIndex(index + 1);
  }

  const current = trail[index];
  function finish(how: "labelled" | "skipped") {
    if (current && finished.get(current) !== "labelled") setFinished(new Map(finished).set(current, how));
    advance();
  }

  return {
    current,
    deal,
    labelled,
    unsaved,
    hasDealt: lastDeal !== undefined,
    previous: index > 0 ? () => setIndex(index - 1) : undefined,
    next: index < trail.length - 1 || following || (current && finished.has(current)) ? advance : undefined,
    afterSubmit: () => finish("labelled"),
    skip() {
      // If this request is lost, the hold expires anyway.
      if (current) request("skipScenario", { scenarioId: current }).catch(() => {});
      finish("skipped");
    },
    async unskip() {
      const { scenarioIds } = await request("dealScenarios", { reviewId, unskip: true });
      setFinished(new Map([...finished].filter(([, how]) => how === "labelled")));
      setTrail([...trail, ...scenarioIds.slice(0, 1)]);
    },
  };
}
