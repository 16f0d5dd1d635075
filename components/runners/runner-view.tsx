"use client";

import { keepPreviousData, useQueryClient } from "@tanstack/react-query";
import { Ban } from "lucide-react";
import { parseAsString } from "nuqs";
import type { RequestOutput } from "@/lib/actions/requests";
import { stopRunnerJobAction } from "@/lib/actions/runners";
import { plural } from "@/lib/core/values/text";
import { CARDS_ON_A_PAGE } from "@/lib/core/web/paging";
import { useActionButton } from "../data/use-action";
import { useRequestQuery } from "../data/use-request";
import { Allowed, usePaths } from "../shell/viewer";
import { Button, ButtonLink } from "../ui/button";
import { Callout, ErrorCallout } from "../ui/callout";
import { EmptyState } from "../ui/empty-state";
import { Select } from "../ui/inputs";
import { PAGE_PARAMS } from "../ui/list-params";
import { PageHeader } from "../ui/page-header";
import { Pager } from "../ui/pager";
import { Spinner } from "../ui/spinner";
import { useAddress } from "../ui/use-address";
import { JobForm } from "./job-form";
import { OnlineBadge } from "./online-badge";
import { RunCard } from "./run-card";

type RunnerState = RequestOutput<"getRunner">;

const PARAMS = { job: parseAsString, page: PAGE_PARAMS.page };

const describeJob = ({ agent, caseId, runs, base }: RunnerState["jobs"][number]) =>
  `${agent}${base ? ` against ${base}` : ""}, ${caseId ?? "all cases"}, ${plural(runs, "run")}`;

export function RunnerView({ first }: { first: RunnerState }) {
  const paths = usePaths();
  const client = useQueryClient();
  const [{ job: jobId, page }, setParams] = useAddress(PARAMS);
  const { data: runner = first, error } = useRequestQuery(
    "getRunner",
    { runnerId: first.id, jobId: jobId ?? undefined, page },
    {
      placeholderData: keepPreviousData,
      refetchInterval: ({ state }) =>
        ["ended", "lost", undefined].includes(state.data?.job?.status) ? 3000 : 600,
    },
  );
  const stop = useActionButton(stopRunnerJobAction, () =>
    client.invalidateQueries({ queryKey: ["getRunner"] }),
  );
  const { job, jobs } = runner;
  const listed = !job || jobs.some(({ id }) => id === job.id) ? jobs : [...jobs, job];

  return (
    <>
      <PageHeader
        parent={{ label: "Runners", href: paths.list("runners") }}
        title={runner.name}
        badges={<OnlineBadge isOnline={runner.isOnline} />}
      />
      <ErrorCallout error={error} />
      {!runner.isOnline && (
        <Callout>
          It runs nothing until <code>assay connect</code> is started again in its suite&apos;s folder.
        </Callout>
      )}
      <Allowed to="evaluation.execute">
        <JobForm runner={runner} onStart={(id) => setParams({ job: id, page: null })} />
      </Allowed>

      {!job && (
        <EmptyState title="Nothing has run here yet">
          Run tries the working copy. Compare runs a git ref beside it, and shows each pair of logs.
        </EmptyState>
      )}
      {job && (
        <>
          <div className="flex flex-wrap items-center gap-2">
            <Select
              aria-label="Which run"
              value={job.id}
              onValue={(value) => setParams({ job: value, page: null })}
              items={listed.map((item, index) => ({
                id: item.id,
                name: describeJob(item) + (index === 0 ? " (newest)" : ""),
              }))}
            />
            {!job.message && (
              <p role="status" className="flex items-center gap-2 text-muted">
                <Spinner />{" "}
                {job.status === "queued"
                  ? "Waiting for the runner"
                  : job.status === "stopping"
                    ? "Stopping"
                    : "Running"}
              </p>
            )}
            {(job.status === "queued" || job.status === "running") && (
              <Allowed to="evaluation.execute">
                <Button
                  className="ml-auto"
                  icon={<Ban />}
                  busy={stop.isPending}
                  onClick={() => stop.mutate({ jobId: job.id })}
                >
                  Stop
                </Button>
              </Allowed>
            )}
          </div>
          {job.message && (
            <Callout
              tone={job.experimentIds.length > 0 ? "accent" : "warn"}
              action={
                job.experimentIds.length > 0 && (
                  <ButtonLink variant="primary" href={paths.launched(job.experimentIds)}>
                    {job.experimentIds.length > 1 ? "Open the comparison" : "Open the experiment"}
                  </ButtonLink>
                )
              }
            >
              {job.message}
            </Callout>
          )}
          <div className="grid grid-cols-1 gap-4">
            {job.cards.rows.map((card) => (
              <RunCard
                key={JSON.stringify([job.id, card.caseId, card.repetition])}
                {...card}
                base={job.base}
                isOver={!!job.message}
              />
            ))}
          </div>
          <Pager
            page={page}
            total={job.cards.total}
            size={CARDS_ON_A_PAGE}
            onChange={(next) => setParams({ page: next })}
          />
        </>
      )}
    </>
  );
}
