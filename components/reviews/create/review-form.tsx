"use client";

import { useRouter, useSearchParams } from "next/navigation";
import { useWatch } from "react-hook-form";
import type { z } from "zod";
import type { RequestInput } from "@/lib/actions/requests";
import type { AgentChoice, DatasetChoice, ReviewChoices } from "@/lib/actions/views";
import { invalid } from "@/lib/core/errors";
import { reviewInput } from "@/lib/core/review/schema";
import { useFilePreview } from "../../data/use-file-preview";
import { useRequest } from "../../data/use-request";
import { useRequestKey } from "../../data/use-request-key";
import { usePaths, useViewer } from "../../shell/viewer";
import { Callout } from "../../ui/callout";
import { Panel, WithAside } from "../../ui/card";
import { ChoiceCards } from "../../ui/choice-cards";
import { CheckboxField, Form, FormError, SubmitButton, useSchemaForm } from "../../ui/form";
import { AboutFields, ReviewerFields } from "../settings-fields";
import { FileSource } from "./file-source";
import { QuestionList } from "./question-list";
import { questionValues, reviewInputOf, type ReviewValues } from "./review-values";
import { AgentSource, ExperimentSource } from "./source-fields";

const SOURCES = {
  agent: { title: "An agent", hint: "Run on demand" },
  experiment: { title: "An experiment", hint: "Its outputs" },
  pair: { title: "Two experiments", hint: "Side by side" },
  file: { title: "A file", hint: "From production" },
};

interface Props extends ReviewChoices {
  datasets: DatasetChoice[];
  agents: AgentChoice[];
}

function useDefaults({ datasets, agents, experiments }: Props): ReviewValues {
  const params = useSearchParams();
  const [experimentId, otherExperimentId] = [params.get("experiment"), params.get("other")];

  return {
    ...{ name: "", guidelines: "", labelsPerScenario: 1, blind: true, showExpected: false },
    reviewerIds: [useViewer().userId],
    questions: [questionValues({ name: "Good answer" })],
    source: {
      kind: otherExperimentId ? "pair" : experimentId ? "experiment" : "agent",
      datasetId: datasets[0]?.id ?? "",
      snapshotId: agents[0]?.snapshots[0]?.id ?? "",
      experimentId: experimentId ?? experiments[0]?.id ?? "",
      otherExperimentId: otherExperimentId ?? "",
      sample: { by: "all", size: 100, filter: "not_passing", search: "" },
    },
  };
}

export function ReviewForm(choices: Props) {
  const request = useRequest();
  const router = useRouter();
  const paths = usePaths();
  const reading = useFilePreview("previewAnswers", {});
  const form = useSchemaForm(reviewInput, useDefaults(choices), reviewInputOf);
  const kind = useWatch({ control: form.control, name: "source.kind" });

  const { file, layout, mapping } = (kind === "file" && reading) || {};
  const create = useRequestKey("review", (input: RequestInput<"createReview">) =>
    request("createReview", input, { file, layout }),
  );

  async function submit(input: z.output<typeof reviewInput>) {
    if (kind === "file" && !file) throw invalid("Choose a file of questions and answers.");
    const { id } = await create({ ...input, mapping });
    router.push(paths.review(id));
  }

  const draft = { name: `new review ${useSearchParams()}`, version: null };
  const aside = (
    <>
      <ReviewerFields members={choices.members} />
      <Panel title="What reviewers see">
        <div className="grid gap-1">
          <CheckboxField name="blind">Blind: no other labels, automatic scores or agent name</CheckboxField>
          <CheckboxField name="showExpected">Show the expected answer</CheckboxField>
        </div>
      </Panel>
      <FormError />
      <SubmitButton>Create review</SubmitButton>
    </>
  );

  return (
    <Form form={form} draft={draft} onSubmit={submit}>
      <WithAside aside={aside}>
        <AboutFields />
        <Panel title="What to review">
          <ChoiceCards name="source.kind" label="Source" choices={SOURCES} />
          {kind === "agent" && <AgentSource {...choices} />}
          {(kind === "experiment" || kind === "pair") && <ExperimentSource {...choices} />}
          {kind === "file" && <FileSource reading={reading} />}
          {kind === "pair" && (
            <Callout>
              Reviewers choose A, B or a tie. The sides are shuffled, and the names are hidden.
            </Callout>
          )}
        </Panel>
        {kind !== "pair" && <QuestionList earlier={choices.questions} />}
      </WithAside>
    </Form>
  );
}
