import { CircleCheck, FlaskConical } from "lucide-react";
import { openConsole, type PageProps } from "@/app/_support/open-console";
import { DecisionList } from "@/components/decisions/decision-list";
import { FirstSteps } from "@/components/home/first-steps";
import { Mentions } from "@/components/home/mentions";
import { MonitorsToLookAt } from "@/components/home/monitors-to-look-at";
import { RecentComparisons } from "@/components/home/recent-comparisons";
import { SampleOffer } from "@/components/home/sample-offer";
import { tasksOf, WaitingForYou } from "@/components/home/waiting-for-you";
import { CreateLink } from "@/components/shell/create-link";
import { Allowed } from "@/components/shell/viewer";
import { ButtonLink } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { ListPanel } from "@/components/ui/card";
import { EmptyCard } from "@/components/ui/empty-state";
import { TextLink } from "@/components/ui/link";
import { PageHeader } from "@/components/ui/page-header";
import { can } from "@/lib/core/people/permissions";
import { quote } from "@/lib/core/values/text";
import { listMentions } from "@/lib/services/comments/read-comments";
import { searchDecisions } from "@/lib/services/compare/decisions";
import { getOverview } from "@/lib/services/home/get-overview";
import { getWaiting } from "@/lib/services/home/get-waiting";
import { listMonitorNotices } from "@/lib/services/monitors/list-monitors";
import { listEndingTokens } from "@/lib/services/people/tokens";

const RECENT_DECISIONS = 3;

export default async function Home({ params }: PageProps) {
  const { read, paths, viewer } = await openConsole(params);
  const tasks = tasksOf(await read(getWaiting, {}), paths);
  if (!can(viewer.role, "evaluation.read"))
    return (
      <>
        <PageHeader title="Home" />
        {tasks.length > 0 ? (
          <WaitingForYou tasks={tasks} />
        ) : (
          <EmptyCard
            icon={<CircleCheck />}
            title="Nothing is waiting for you"
            action={<ButtonLink href={paths.list("reviews")}>See your reviews</ButtonLink>}
          >
            A review shows here when an editor assigns you to it.
          </EmptyCard>
        )}
      </>
    );

  const { counts, comparisons, hasSample } = await read(getOverview, {});
  const ending = await read(listEndingTokens, {});
  const mentions = await read(listMentions, {});
  const { rows: decisions } = await read(searchDecisions, { size: RECENT_DECISIONS });
  const isNew = counts.experiments === 0;

  return (
    <>
      <PageHeader title="Home" description="Is this change better, and can you trust that answer?">
        {!isNew && <CreateLink section="experiments" variant="primary" />}
      </PageHeader>

      {ending.map(({ id, name, when }) => (
        <Callout key={id} tone="warn" action={<ButtonLink href={paths.access}>Open Access</ButtonLink>}>
          Your token {quote(name)} expires {when}. Make another before the jobs that use it fail.
        </Callout>
      ))}
      <MonitorsToLookAt monitors={await read(listMonitorNotices, {})} paths={paths} />
      {isNew && !hasSample && (
        <Allowed to="connection.manage">
          <SampleOffer />
        </Allowed>
      )}
      <div className="grid grid-cols-[repeat(auto-fit,minmax(min(22rem,100%),1fr))] items-start gap-4 empty:hidden">
        {tasks.length > 0 && <WaitingForYou tasks={tasks} />}
        {mentions.length > 0 && <Mentions mentions={mentions} paths={paths} />}
      </div>
      {decisions.length > 0 && (
        <ListPanel
          title="Recent decisions"
          action={<TextLink href={paths.list("decisions")}>Search all</TextLink>}
        >
          <DecisionList decisions={decisions} paths={paths} />
        </ListPanel>
      )}
      {comparisons.length > 0 && <RecentComparisons comparisons={comparisons} paths={paths} />}
      {(isNew || comparisons.length === 0) && can(viewer.role, "evaluation.execute") && (
        <FirstSteps counts={counts} paths={paths} role={viewer.role} />
      )}
      {comparisons.length === 0 && !can(viewer.role, "evaluation.execute") && (
        <EmptyCard icon={<FlaskConical />} title="Nothing to decide yet">
          A comparison shows here once an editor has run two versions on the same cases.
        </EmptyCard>
      )}
    </>
  );
}
