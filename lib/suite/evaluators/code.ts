import type { CodeEvaluator, CodeKind } from "@/lib/core/evaluator/code";
import type { EvaluatorConfigOf } from "@/lib/core/evaluator/schema";
import { own } from "@/lib/core/values/json";
import { withoutSecrets } from "@/lib/engine/calls/hide-secrets";
import type { Evaluator } from "@/lib/engine/evaluators/evaluator";
import { gradeOfFault } from "@/lib/engine/grade";
import type { Suite } from "../config/read-suite";
import { keysAmong, withVersionFilled } from "../environment";
import { commandGrader } from "./command";
import type { CodeGrader } from "./grader";
import { moduleGrader } from "./module";
import { declaredScale, readAnswer, requestOf } from "./verdict";

type Make<Kind extends CodeKind> = (config: CodeEvaluator<Kind>, suite: Suite) => Promise<CodeGrader>;

const GRADERS: { [Kind in CodeKind]: Make<Kind> } = { module: moduleGrader, command: commandGrader };

/** An evaluator that runs the user's code, and the configuration that stands for it in results. */
export async function codeEvaluator(given: CodeEvaluator, suite: Suite) {
  const { minPassRate, mustPass } = own(suite.gate ?? {}, given.name) ?? {};
  const declared = declaredScale(given, minPassRate !== undefined || mustPass !== undefined);
  const filled = withVersionFilled(given);
  const { ask, hashes } = await (GRADERS[given.kind] as Make<CodeKind>)(filled, suite);

  const evaluator: Evaluator = {
    endpoint: null,
    dryRun: () => [],
    async grade(sample) {
      const grade = await ask(requestOf(sample))
        .then((answer) => readAnswer(answer, declared))
        .catch(gradeOfFault);
      // The code can read the environment, and may quote a key in its reason or its error.
      const { comment } = grade;
      return comment
        ? { ...grade, comment: withoutSecrets(comment, keysAmong(Object.keys(process.env))) }
        : grade;
    },
  };

  // A time limit changes no score that is given, so it makes no new version.
  const { name, timeoutSeconds, scale, passAt, options, ...settings } = filled;
  const config = {
    kind: "local",
    ...declared,
    scale: declared.scale ?? "boolean",
    settings: { ...settings, ...hashes },
  };
  return {
    evaluator,
    isScaleOpen: !declared.scale,
    config: JSON.parse(JSON.stringify(config)) as EvaluatorConfigOf<"local">,
  };
}
