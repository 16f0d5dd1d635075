import { notFound } from "next/navigation";
import { openConsole, type PageProps } from "@/app/_support/open-console";
import { EvaluatorForm } from "@/components/evaluators/evaluator-form";
import { LaunchLink } from "@/components/experiments/launch-link";
import { ArchiveButton } from "@/components/shell/archive-button";
import { HistoryPanel } from "@/components/shell/history-panel";
import { ItemBadges } from "@/components/shell/item-badges";
import { Allowed } from "@/components/shell/viewer";
import { PageHeader } from "@/components/ui/page-header";
import { archiveEvaluatorAction } from "@/lib/actions/evaluators";
import { listConnectionChoices } from "@/lib/services/connections/list-connection-choices";
import { getEvaluator } from "@/lib/services/evaluators/get-evaluator";

export default async function Evaluator({ params, searchParams }: PageProps<{ id: string }>) {
  const { read, paths } = await openConsole(params);
  const { versions, ...evaluator } = await read(getEvaluator, { evaluatorId: (await params).id });

  const wanted = Number((await searchParams).version);
  const shown = versions.find(({ number }) => number === wanted) ?? versions[0] ?? notFound();

  return (
    <>
      <PageHeader
        parent={{ label: "Evaluators", href: paths.list("evaluators") }}
        title={evaluator.name}
        badges={<ItemBadges item={evaluator} />}
        description={`Version ${shown.number}${shown === versions[0] ? ", the latest" : ""}`}
      >
        <Allowed to="evaluation.manage">
          <ArchiveButton action={archiveEvaluatorAction} item={evaluator} />
        </Allowed>
        <LaunchLink draft={{ evaluatorIds: [evaluator.id] }} />
      </PageHeader>

      <HistoryPanel title="Versions" param="version" shown={shown.number} entries={versions} />
      <EvaluatorForm
        key={shown.number}
        saved={{ ...evaluator, config: shown.config, latestNumber: versions.length }}
        connections={await read(listConnectionChoices, {})}
      />
    </>
  );
}
