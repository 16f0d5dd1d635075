import { openConsole, type PageProps } from "@/app/_support/open-console";
import { EvaluatorForm } from "@/components/evaluators/evaluator-form";
import { PageHeader } from "@/components/ui/page-header";
import { listConnectionChoices } from "@/lib/services/connections/list-connection-choices";

export default async function NewEvaluator({ params }: PageProps) {
  const { read, paths } = await openConsole(params, "evaluation.manage");
  return (
    <>
      <PageHeader parent={{ label: "Evaluators", href: paths.list("evaluators") }} title="New evaluator" />
      <EvaluatorForm connections={await read(listConnectionChoices, {})} />
    </>
  );
}
