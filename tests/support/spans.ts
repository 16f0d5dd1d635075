import { packTrace } from "@/lib/core/trace/pack";
import { newSpan, said, Tracer } from "@/lib/core/trace/spans";
import { addToolCalls, toolSpan } from "@/lib/core/trace/tool-spans";
import { outcomeOf } from "@/lib/engine/evaluators/sample";

export const call = (name, given) => toolSpan(name, JSON.stringify(given));

/** What evaluators read of an agent in a workspace. `done` is its spans, and the parts for the files that it changed. */
export function outcomeOfWork(output, done) {
  const tracer = new Tracer();
  for (const span of done.filter(({ kind }) => kind)) tracer.add({ ...span });
  const files = done.filter(({ type }) => type);
  tracer.add(newSpan("other", "", { code: "workspace", output: said("tool", ...files) }));
  return outcomeOf({ output }, packTrace(tracer.spans), {});
}

/** What evaluators read of an app's reply. */
export function outcomeOfReply({ answer, span, toolReport }) {
  const tracer = new Tracer();
  Object.assign(tracer.root, span);
  addToolCalls(tracer, toolReport);
  return outcomeOf(answer, packTrace(tracer.spans), {});
}
