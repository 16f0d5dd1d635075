import { openConsole, type PageProps } from "@/app/_support/open-console";
import { Card, WithAside } from "@/components/ui/card";
import { PageHeader } from "@/components/ui/page-header";
import { ParamSelect } from "@/components/ui/param-select";
import { Caps } from "@/components/usage/caps";
import { ModelsTable } from "@/components/usage/models-table";
import { UsageChart } from "@/components/usage/usage-chart";
import { addCosts, formatCost } from "@/lib/core/spend/spend";
import { formatMonth } from "@/lib/core/values/format";
import { plural } from "@/lib/core/values/text";
import { getUsage } from "@/lib/services/spend/get-usage";

export default async function Usage({ params, searchParams }: PageProps) {
  const { read } = await openConsole(params);
  const usage = await read(getUsage, { month: String((await searchParams).month) });
  const { month, months, totals, models } = usage;
  const total = addCosts(Object.values(totals));
  const options = months.map((id) => ({ id, name: formatMonth(id) }));

  return (
    <>
      <PageHeader
        title="Usage"
        description="What the team's calls have cost, at the prices of each moment. Days are in UTC."
      >
        <ParamSelect param="month" label="Month" value={month} options={options} />
      </PageHeader>
      <WithAside
        aside={
          <Caps
            allowances={usage.allowances}
            reached={usage.reached}
            groupCallLimit={usage.groupCallLimit}
            capsVersion={usage.capsVersion}
          />
        }
      >
        <Card role="region" aria-label="Spend" className="grid grid-cols-1 gap-4 p-4 sm:p-5">
          <h2 className="text-xl font-semibold tracking-tight normal-nums">
            {total.calls === 0
              ? "No calls"
              : total.costUsd === null
                ? `${plural(total.calls, "call")} of unknown cost`
                : formatCost(total)}{" "}
            in {formatMonth(month)}
          </h2>
          <UsageChart month={month} days={usage.days} totals={totals} />
        </Card>
      </WithAside>
      {models.length > 0 && <ModelsTable models={models} />}
    </>
  );
}
