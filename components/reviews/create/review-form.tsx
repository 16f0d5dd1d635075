"use client";

import { useRouter, useSearchParams } from "next/navigation";
import { useWatch } from "react-hook-form";
import type { z } from "zod";
import type { RequestInput } from "@/lib/actions/requests";
import type { AgentChoice, DatasetChoice, ReviewChoices } from "@/lib/actions/views";
import { invalid } from "@/lib/core/errors";
import { filterFromQuery, type TraceFilter } from "@/lib/core/production/filter";
import { reviewInput } from "@/lib/core/review/schema";
import { useFilePreview } from "../../data/use-file-preview";
import { useRequest } from "../../data/use-request";
import { useRequestKey } from "../../data/use-request-key";
import { ChatLogFields } from "../../production/chat-log-fields";
import { usePaths, useViewer } from "../../shell/viewer";
import { Callout } from "../../ui/callout";
import { Panel, WithAside } from "../../ui/card";
import { ChoiceCards } from "../../ui/choice-cards";
import { Form, SubmitButton, useSchemaForm } from "../../ui/form";
import { CheckboxField, FormError } from "../../ui/form-fields";
import { AboutFields, ReviewerFields, TraceField } from "../settings-fields";
import { QuestionList } from "./question-list";
import { questionValues, reviewInputOf, type ReviewValues } from "./review-values";
import { AgentSource, ExperimentSource } from "./source-fields";
import { TraceSource } from "./trace-source";

const SOURCES = {
  agent: { title: "An agent", hint: "Run on demand" },
  experiment: { title: "An experiment", hint: "Its outputs" },
  pair: { title: "Two experiments", hint: "Side by side" },
  traces: { title: "Traces", hint: "What users got in production" },
  file: { title: "A file", hint: "Of questions and answers" },
};

interface Props extends ReviewChoices {
  datasets: DatasetChoice[];
  agents: AgentChoice[];
}

/** A filter that cannot be read is left out, and the form shows that there is none. */
function filterIn(query: string): TraceFilter {
  try {
    return filterFromQuery(new URLSearchParams(query));
  } catch {
    return {};
  }
}

function useDefaults({ datasets, agents, experiments }: Props): ReviewValues {
  const params = useSearchParams();
  const experimentId = params.get("experiment");
  const otherExperimentId = params.get("other");
  const traces = params.get("traces");
  const size = params.get("size");

  return {
    name: "",
    guidelines: "",
    labelsPerScenario: 1,
    blind: true,
    showExpected: false,
    showTrace: false,
    reviewerIds: [useViewer().userId],
    questions: [questionValues({ name: "Good answer" })],
    source: {
      kind: traces !== null ? "traces" : otherExperimentId ? "pair" : experimentId ? "experiment" : "agent",
      datasetId: datasets[0]?.id ?? "",
      snapshotId: agents[0]?.snapshots[0]?.id ?? "",
      experimentId: experimentId ?? experiments[0]?.id ?? "",
      otherExperimentId: otherExperimentId ?? "",
      sample: { by: "all", size: 100, filter: "not_passing", search: "" },
      selection: {
        filter: filterIn(traces ?? ""),
        by: size === "" ? "all" : "random",
        sampleSize: Number(size) || 50,
      },
    },
  };
}

export function ReviewForm(choices: Props) {
  const request = useRequest();
  const router = useRouter();
  const paths = usePaths();
  const reading = useFilePreview("previewTraces", {});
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
          {kind !== "traces" && <CheckboxField name="showExpected">Show the expected answer</CheckboxField>}
          {kind !== "traces" && kind !== "file" && <TraceField />}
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
          {kind === "traces" && <TraceSource />}
          {kind === "file" && (
            <ChatLogFields label="File of questions and answers" reading={reading} shownRows={3} />
          )}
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
