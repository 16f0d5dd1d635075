import { keepPreviousData, useQuery, useQueryClient } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { useRequest } from "../../data/use-request";
import { useScenarioOptions } from "./use-scenario";

/** Older than this, a deal's holds may have gone back to the pool. */
const FRESH_MS = 8 * 60_000;

const stamped = async <T>(reply: Promise<T>) => ({ at: Date.now(), ...(await reply) });

/** The scenarios that a reviewer has been through on this visit, and the ones dealt and loaded ahead of them. */
export function useHand(reviewId: string) {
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
    placeholderData: keepPreviousData,
    gcTime: 0,
    refetchInterval: ({ state }) => (isAtEnd || state.error ? 3000 : false),
  });

  const [labelledBefore, setLabelledBefore] = useState<number>();
  if (labelledBefore === undefined && deal.data) setLabelledBefore(deal.data.labelled);

  const dealt = deal.data && deal.data.at >= trustedFrom ? deal.data.scenarioIds : [];
  const upcoming = dealt.slice(dealt.indexOf(fromId ?? "") + 1).filter((id) => !finished.has(id));
  const [following] = upcoming;
  if (isAtEnd && following) setTrail([...trail, following]);

  useEffect(() => {
    for (const id of upcoming) void client.prefetchQuery(optionsFor(id));
  });

  function advance() {
    if (Date.now() - (deal.data?.at ?? 0) > FRESH_MS) setTrustedFrom(Date.now());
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
    labelled: (labelledBefore ?? 0) + [...finished.values()].filter((how) => how === "labelled").length,
    previous: index > 0 ? () => setIndex(index - 1) : undefined,
    next: index < trail.length - 1 || following || (current && finished.has(current)) ? advance : undefined,
    afterSubmit: () => finish("labelled"),
    skip() {
      // If this is lost, the hold lapses by itself.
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
