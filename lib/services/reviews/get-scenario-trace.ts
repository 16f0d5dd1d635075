import { z } from "zod";
import { AppError } from "@/lib/core/errors";
import { packTrace } from "@/lib/core/trace/pack";
import { parseTrace } from "@/lib/core/trace/parse";
import type { Span } from "@/lib/core/trace/spans";
import { spansOf } from "@/lib/core/trace/unpack";
import { id } from "@/lib/core/values/schemas";
import { readOutput } from "../attempts/read-outputs";
import { found, useCase } from "../use-case";
import { findScenario } from "./find-review";

/** Leaves out what names the agent: its model, its prompt, its address, and what its calls cost. */
function anonymous(span: Span): Span {
  const { kind, code, name, input, status } = span;
  return {
    ...span,
    name: kind === "model" ? "Model call" : kind === "agent" && !code ? "Agent" : name,
    input: input.filter(({ role }) => role !== "system"),
    model: undefined,
    usage: undefined,
    notes: undefined,
    error: status === "failed" ? "It failed." : undefined,
  };
}

/** The spans of a scenario's output, and none of its scores. For a pair, `side` is as it is shown. */
export const getScenarioTrace = useCase({
  permission: "review.read",
  input: z.strictObject({ scenarioId: id, side: z.enum(["A", "B"]).default("A") }),
  async run({ scenarioId, side }, context) {
    const { scenario, review } = await findScenario(context, scenarioId);
    if (!review.showTrace) throw new AppError("not_found", "This review does not show traces.");
    const { stored, other } = await readOutput(context.db, scenario);
    const { trace } = (side === "B") !== scenario.swapped ? found(other, "trace") : stored;

    // Packing it again leaves out the attributes, which hold metadata and may hold the expected answer. A request
    // holds a connection's address, which only those who read results may know.
    const spans = spansOf(parseTrace(found(trace, "trace"), { withBodies: false }))
      // A validation can quote the expected files, and a simulated user's instructions are not the agent's.
      .filter(({ code }) => code !== "validation" && code !== "simulated_user")
      .map((span) => ({ ...span, request: undefined, response: undefined }));
    if (scenario.attemptId) return packTrace(review.blind ? spans.map(anonymous) : spans);
    return packTrace(
      review.blind || review.isOfFile ? spans.map((span) => ({ ...span, model: undefined })) : spans,
    );
  },
});
