import type { EvaluatorConfigOf } from "@/lib/core/evaluator/schema";
import type { Grade } from "@/lib/core/score/scores";
import { asText, stringifyJson, tryParseJson } from "@/lib/core/values/json";
import { valueAtPath } from "@/lib/core/values/json-path";
import { clip } from "@/lib/core/values/text";
import type { Output } from "../calls/answer";
import { appCaller } from "../calls/app-call";
import type { FindEndpoint } from "../calls/endpoint";
import { refuseHiddenKey, type CalledEvaluator } from "./evaluator";
import { checkPassMark } from "./judge-scale";
import { scaleOf } from "./scales";

/** An app of the team's own that grades each output. */
export async function validator(
  config: EvaluatorConfigOf<"tool">,
  find: FindEndpoint,
): Promise<CalledEvaluator> {
  checkPassMark(config);
  const endpoint = await find(config.connection);
  const post = appCaller(endpoint, config.path);
  const scale = scaleOf(config);

  function read({ output }: Output): Grade {
    const text = asText(output);
    const reply = tryParseJson(text) ?? null;
    const verdict = scale.read(valueAtPath(reply, scale.key));
    if (verdict) return { status: "graded", ...verdict, comment: asText(valueAtPath(reply, "reason") ?? "") };
    return {
      status: "errored",
      comment: `The validator's reply has no "${scale.key}": ${scale.shape}. It is: ${clip(text, 2000)}`,
    };
  }

  return {
    endpoint,
    prepare(sample) {
      const { id: caseId, input, expected, metadata } = sample.case;
      const { output, context, toolCalls, conversation } = sample;
      const body = stringifyJson({
        caseId,
        input,
        expected,
        metadata,
        output,
        context,
        toolCalls,
        conversation,
      });
      refuseHiddenKey(sample, body);
      return [{ call: post(body), read }];
    },
  };
}
