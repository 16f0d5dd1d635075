"use client";

import type { UseQueryResult } from "@tanstack/react-query";
import type { RequestOutput } from "@/lib/actions/requests";
import { formatCount } from "@/lib/core/text";
import { Callout, ErrorCallout } from "../ui/callout";
import { Facts } from "../ui/facts";
import { Spinner } from "../ui/spinner";
import { describeEstimate } from "./wording";

/** What a pass or a test on samples would do, or why it would be refused. */
export function GradingCheck({
  check: { data, error, isLoading },
}: {
  check: UseQueryResult<RequestOutput<"checkGrading">>;
}) {
  return (
    <>
      {isLoading && <Facts items={{ Checking: <Spinner /> }} />}
      <ErrorCallout error={error} />
      {data && (
        <Facts
          items={{
            Outputs: formatCount(data.outputs),
            Calls: formatCount(data.estimate.calls),
            Cost: describeEstimate(data.estimate),
          }}
        />
      )}
      {data?.notes.map((note) => (
        <Callout key={note} tone="warn">
          {note}
        </Callout>
      ))}
    </>
  );
}
