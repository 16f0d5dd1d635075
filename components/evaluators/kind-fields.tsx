import type { ConnectionChoice } from "@/lib/actions/views";
import { SCALES, type EvaluatorKind } from "@/lib/core/evaluator/schema";
import { AppFields } from "../connections/connection-field";
import { ModelChoice } from "../connections/model-fields";
import { Panel } from "../ui/card";
import { AssertionFields } from "./assertion-fields";
import { JudgeFields, PassMark, ScoreFields } from "./judge-fields";

const { pairwise, ...VALIDATOR_SCALES } = SCALES;

export function KindFields({
  kind,
  ...props
}: {
  kind: EvaluatorKind;
  connections: ConnectionChoice[];
  isNew: boolean;
}) {
  const { connections } = props;
  switch (kind) {
    case "assertion":
      return <AssertionFields />;
    case "judge":
      return <JudgeFields {...props} />;
    case "similarity":
      return (
        <Panel title="Embedding model">
          <ModelChoice connections={connections.filter(({ kind }) => kind !== "anthropic")} />
          <div className="grid gap-4 sm:grid-cols-2">
            <PassMark />
          </div>
        </Panel>
      );
    case "tool":
      return (
        <>
          <Panel title="Validator">
            <div className="grid gap-4 sm:grid-cols-2">
              <AppFields at="config" connections={connections} />
            </div>
          </Panel>
          <ScoreFields scales={VALIDATOR_SCALES} />
        </>
      );
  }
}

const HELP: Record<Exclude<EvaluatorKind, "assertion">, string[]> = {
  judge: [
    "It is shown your criteria. The input, the expected answer, any context and tool calls, and the output follow, fenced off as data.",
    "It gives a reason with every verdict. A reply that cannot be read counts as a grading error, never as 0.",
    "Once it is saved, test it on a few outputs, then check it against people under Calibration.",
  ],
  similarity: [
    "It embeds the output and the expected answer in one call. The score is the cosine between them, from −1 to 1.",
    "A good pass mark differs from model to model. Test it on a few outputs to find yours.",
    "It measures topic more than truth: “open on Sunday” is close to “closed on Sunday”.",
  ],
  tool: [
    "Each output is one POST of caseId, input, expected, metadata, output, context and toolCalls, as JSON.",
    'Your app answers {"pass": true}, {"score": 85} or {"choice": "…"}, with a "reason" if it likes.',
    "Any other reply counts as a grading error, never as a fail.",
  ],
};

export function KindHelp({ kind }: { kind: keyof typeof HELP }) {
  return (
    <Panel title="How it works">
      <ul className="grid list-disc gap-2 pl-4 text-muted">
        {HELP[kind].map((point) => (
          <li key={point}>{point}</li>
        ))}
      </ul>
    </Panel>
  );
}
