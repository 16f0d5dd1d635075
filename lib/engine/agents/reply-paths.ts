import { forField } from "@/lib/core/errors";
import { parsePath } from "@/lib/core/values/json-path";

interface ReplyPaths {
  output?: string;
  context?: string;
  toolCalls?: string;
  session?: string;
  usage?: { input: string; output: string };
}

/** Refuses a path into an agent's reply that cannot be read, before anything is paid for. */
export function checkReplyPaths({ output, context, toolCalls, session, usage }: ReplyPaths): void {
  const counts = { "usage.input": usage?.input, "usage.output": usage?.output };
  const paths = { output, context, toolCalls, session, ...counts };
  for (const [field, path] of Object.entries(paths)) forField(field, () => parsePath(path ?? ""));
}
