"use client";

import { Terminal } from "lucide-react";
import { parseAsBoolean } from "nuqs";
import { usePaths, useViewer } from "@/components/shell/viewer";
import { Button } from "@/components/ui/button";
import { CodeBlock } from "@/components/ui/code-block";
import { TextLink } from "@/components/ui/link";
import { Sheet } from "@/components/ui/sheet";
import { useAddress } from "@/components/ui/use-address";
import type { ExperimentRun } from "@/lib/actions/views";

/** Only ids go in, so that no name can become part of a command. */
function Snippets({ run: { id, dataset, agent, pins } }: { run: ExperimentRun }) {
  const { teamId, place } = useViewer();
  const paths = usePaths();
  const { origin } = window.location;
  const evaluators = pins.evaluators.filter(
    (item, index, all) => all.findIndex((other) => other.evaluatorId === item.evaluatorId) === index,
  );
  const [primary] = evaluators;

  const command = [
    `ASSAY_URL=${origin} assay ci`,
    `--dataset ${dataset.id}`,
    ...(pins.sliceId ? [`--slice ${pins.sliceId}`] : []),
    `--agent ${agent.id}`,
    `--baseline ${id}`,
    ...evaluators.map(
      ({ evaluatorId, evaluatorVersion }) => `--evaluator ${evaluatorId}@${evaluatorVersion}`,
    ),
    ...(pins.toolPolicy === "read_only" ? [] : [`--tool-policy ${pins.toolPolicy}`]),
    "--markdown summary.md",
  ];
  const variables = {
    MC_CONTROL_URL: origin,
    MC_CONSOLE_URL: origin,
    MC_ORG_SLUG: place.split("~")[0],
    MC_TEAM_ID: teamId,
    MC_DATASET_ID: dataset.id,
    MC_AGENT_ID: agent.id,
    MC_SNAPSHOT_ID: pins.snapshotId,
    MC_BASELINE_ID: id,
    ...(primary && {
      MC_DEFINITION_ID: primary.definitionId,
      MC_EVALUATOR_ID: primary.evaluatorId,
      MC_EVALUATOR_VERSION: primary.evaluatorVersion,
    }),
  };

  return (
    <>
      <p>
        This runs the latest snapshot of {agent.name} on the latest version of these cases, with this
        experiment as the baseline. It fails the job if that is worse. Put a token from{" "}
        <TextLink href={paths.access}>Access</TextLink> in <code>ASSAY_TOKEN</code>. To test the pull
        request&apos;s own configuration, add <code>--config agent.yaml</code>.
      </p>
      <CodeBlock label="The command" text={command.join(" \\\n  ")} />
      <p>
        For a script of your own on the <TextLink href={paths.list("api")}>API</TextLink>, these are the ids.
      </p>
      <CodeBlock
        label="The ids"
        text={Object.entries(variables)
          .map(([name, value]) => `export ${name}=${value}`)
          .join("\n")}
      />
    </>
  );
}

export function CiSnippet({ run }: { run: ExperimentRun }) {
  const [{ ci: isOpen }, setParams] = useAddress({ ci: parseAsBoolean.withDefault(false) });
  return (
    <>
      <Button icon={<Terminal />} onClick={() => setParams({ ci: true })}>
        Use in CI
      </Button>
      {isOpen && (
        <Sheet title="Gate a pull request" onClose={() => setParams({ ci: false })}>
          <Snippets run={run} />
        </Sheet>
      )}
    </>
  );
}
