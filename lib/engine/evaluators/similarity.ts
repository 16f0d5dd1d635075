import { z } from "zod";
import type { EvaluatorConfigOf } from "@/lib/core/evaluator/schema";
import type { Grade } from "@/lib/core/score/scores";
import { sum } from "@/lib/core/stats/moments";
import { asText } from "@/lib/core/values/json";
import { isBlank } from "@/lib/files/table";
import type { Output } from "../calls/answer";
import { createEmbedder } from "../calls/embedding-call";
import type { FindEndpoint } from "../calls/endpoint";
import { MissingFieldError } from "../template";
import { refuseHiddenKey, type CalledEvaluator } from "./evaluator";

const vectors = z.tuple([z.array(z.number()), z.array(z.number())]);

const dot = (a: number[], b: number[]) => sum(a.map((value, index) => value * (b[index] ?? 0)));

function cosine({ output }: Output): Grade {
  const [a = [], b = []] = vectors.safeParse(output).data ?? [];
  const value = dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b));
  if (a.length !== b.length || !Number.isFinite(value))
    return { status: "errored", comment: "The provider did not give two embeddings that can be compared." };

  // Rounded, so that a text is exactly as similar to itself as can be.
  return { status: "graded", value: Number(value.toFixed(6)) };
}

export async function similarity(
  { model }: EvaluatorConfigOf<"similarity">,
  find: FindEndpoint,
): Promise<CalledEvaluator> {
  const endpoint = await find(model.connection);
  const embed = createEmbedder(model.model, endpoint);

  return {
    endpoint,
    prepare(sample) {
      const {
        case: { expected },
        output,
      } = sample;
      if (isBlank(expected)) throw new MissingFieldError("expected");
      refuseHiddenKey(sample, asText(output));
      // Providers refuse to embed the empty text.
      return isBlank(output) ? [] : [{ call: embed([asText(output), asText(expected)]), read: cosine }];
    },
    conclude: ([grade]) => grade ?? { status: "graded", value: 0, comment: "The output is empty." },
  };
}
