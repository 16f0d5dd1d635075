import { z } from "zod";
import type { Grade } from "@/lib/core/score/scores";
import { dot } from "@/lib/core/stats/moments";
import { asText, type Json } from "@/lib/core/values/json";
import { isBlank } from "@/lib/files/table";
import { createEmbedder } from "../calls/embedding-call";
import { providerOf } from "../providers/providers";
import { MissingFieldError } from "../template";
import { refuseHiddenKey, type CreateEvaluator } from "./evaluator";
import type { Sample } from "./sample";

const vectors = z.tuple([z.array(z.number()), z.array(z.number())]);

function cosine(embeddings: Json[]): Grade {
  const [a = [], b = []] = vectors.safeParse(embeddings).data ?? [];
  const value = dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b));
  if (a.length !== b.length || !Number.isFinite(value))
    return { status: "errored", comment: "The provider did not give two embeddings that can be compared." };

  // Rounded, so that a text's similarity to itself is exactly 1.
  return { status: "graded", value: Number(value.toFixed(6)) };
}

export const similarity: CreateEvaluator<"similarity"> = async ({ model }, findEndpoint) => {
  const endpoint = await findEndpoint(model.connection);
  const embed = createEmbedder(model.model, endpoint);
  const takesOneText = providerOf(endpoint).embedsOneText?.(model.model);

  function callsFor(sample: Sample) {
    const { expected } = sample.case;
    if (isBlank(expected)) throw new MissingFieldError("expected");
    const output = asText(sample.output);
    refuseHiddenKey(sample, output);
    // Providers refuse to embed the empty text.
    if (isBlank(sample.output)) return [];
    const texts = [output, asText(expected)];
    return takesOneText ? texts.map((text) => embed([text])) : [embed(texts)];
  }

  return {
    endpoint,
    dryRun: callsFor,
    async grade(sample, ask) {
      const calls = callsFor(sample);
      if (calls.length === 0) return { status: "graded", value: 0, comment: "The output is empty." };
      const outputs: Json[] = [];
      for (const call of calls) outputs.push((await ask(call)).output);
      return cosine(outputs.flat());
    },
  };
};
