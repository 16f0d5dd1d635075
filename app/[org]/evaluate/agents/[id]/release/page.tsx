import { notFound } from "next/navigation";
import { openConsole, type PageProps } from "@/app/_support/open-console";
import { Deployments } from "@/components/releases/deployments";
import { GateForm } from "@/components/releases/gate-form";
import { ReleaseCard } from "@/components/releases/release-card";
import { WithAside } from "@/components/ui/card";
import { loadListParams } from "@/components/ui/list-params";
import { PageHeader } from "@/components/ui/page-header";
import { ParamSelect } from "@/components/ui/param-select";
import { getAgent } from "@/lib/services/agents/get-agent";
import { listDatasetChoices } from "@/lib/services/datasets/list-dataset-choices";
import { listDeployments } from "@/lib/services/releases/deployments";
import { listGateSeries } from "@/lib/services/releases/gates";
import { reviewRelease } from "@/lib/services/releases/review-release";

export default async function Release({ params, searchParams }: PageProps<{ id: string }>) {
  const { read, paths } = await openConsole(params);
  const { id: agentId, name, snapshots, live } = await read(getAgent, { agentId: (await params).id });
  const wanted = Number((await searchParams).snapshot);
  const shown = snapshots.find(({ number }) => number === wanted) ?? snapshots[0] ?? notFound();

  const release = await read(reviewRelease, { agentId, snapshotId: shown.id });
  const { page } = await loadListParams(searchParams);
  const deployments = await read(listDeployments, { agentId, page });
  const options = snapshots.map(({ id, number }) => ({
    id: number,
    name: `Snapshot #${number}${id === live?.snapshotId ? ", live" : ""}`,
  }));

  return (
    <>
      <PageHeader
        parent={{ label: name, href: `${paths.item("agents", agentId)}?snapshot=${shown.number}` }}
        title="Release"
      >
        <ParamSelect param="snapshot" label="Snapshot" value={String(shown.number)} options={options} />
      </PageHeader>
      <WithAside
        aside={
          <GateForm
            agentId={agentId}
            gate={release.gate}
            version={release.gateVersion}
            otherScores={release.otherScores}
            datasets={await read(listDatasetChoices, {})}
            choices={await read(listGateSeries, {})}
          />
        }
      >
        <ReleaseCard agentId={agentId} number={shown.number} release={release} />
        <Deployments {...deployments} />
      </WithAside>
    </>
  );
}
