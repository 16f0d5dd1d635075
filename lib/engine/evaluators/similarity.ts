import { z } from "zod";
import type { Grade } from "@/lib/core/score/scores";
import { sum } from "@/lib/core/stats/moments";
import { asText } from "@/lib/core/values/json";
import { isBlank } from "@/lib/files/table";
import type { Output } from "../calls/answer";
import { createEmbedder } from "../calls/embedding-call";
import { MissingFieldError } from "../template";
import { refuseHiddenKey, type CreateEvaluator } from "./evaluator";
import type { Sample } from "./sample";

const vectors = z.tuple([z.array(z.number()), z.array(z.number())]);

const dot = (a: number[], b: number[]) => sum(a.map((value, index) => value * (b[index] ?? 0)));

function cosine({ output }: Output): Grade {
  const [a = [], b = []] = vectors.safeParse(output).data ?? [];
  const value = dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b));
  if (a.length !== b.length || !Number.isFinite(value))
    return { status: "errored", comment: "The provider did not give two embeddings that can be compared." };

  // Rounded, so that a text's similarity to itself is exactly 1.
  return { status: "graded", value: Number(value.toFixed(6)) };
}

export const similarity: CreateEvaluator<"similarity"> = async ({ model }, findEndpoint) => {
  const endpoint = await findEndpoint(model.connection);
  const embed = createEmbedder(model.model, endpoint);

  function callsFor(sample: Sample) {
    const { expected } = sample.case;
    if (isBlank(expected)) throw new MissingFieldError("expected");
    const output = asText(sample.output);
    refuseHiddenKey(sample, output);
    // Providers refuse to embed the empty text.
    return isBlank(sample.output) ? [] : [embed([output, asText(expected)])];
  }

  return {
    endpoint,
    dryRun: callsFor,
    async grade(sample, ask) {
      const [call] = callsFor(sample);
      return call ? cosine(await ask(call)) : { status: "graded", value: 0, comment: "The output is empty." };
    },
  };
};
