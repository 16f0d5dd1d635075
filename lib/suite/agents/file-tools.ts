import path from "node:path";
import { isInnerPath, type Files } from "@/lib/core/agent/workspace";
import type { Case } from "@/lib/core/case/cases";
import { AppError } from "@/lib/core/errors";
import type { SuiteAgentOf } from "@/lib/core/suite/schema";
import { asText } from "@/lib/core/values/json";
import { plural } from "@/lib/core/values/text";
import type { LocalAgent } from "@/lib/engine/agents/agent";
import { modelAgent } from "@/lib/engine/agents/model";
import { ToolError, type OwnTool } from "@/lib/engine/agents/tools";
import { askAgent } from "@/lib/engine/invoke";
import { tryAgent } from "@/lib/engine/readiness";
import { describeWork } from "../workspace/describe-work";
import { contentOf, type Tree } from "../workspace/files";
import { validate } from "../workspace/validate";
import { guidanceOf, initialTree } from "../workspace/workspace";
import { engineArm, hashesOf, type ArmContext, type MadeArm } from "./arm";

const DEFAULT_TURNS = 30;

/** The workspace is only ever in memory, so no path can lead out of it. */
function fileTools(tree: Tree): OwnTool[] {
  const tool = (
    name: string,
    description: string,
    fields: string[],
    answer: (values: Record<string, string>) => string,
  ): OwnTool => ({
    name,
    description,
    answer,
    parameters: {
      type: "object",
      properties: Object.fromEntries(fields.map((field) => [field, { type: "string" }])),
      required: fields,
    },
  });

  function nameOf(given = ""): string {
    const name = path.posix.normalize(given);
    if (!isInnerPath(name)) throw new ToolError("Give a path inside the workspace, such as src/app.ts.");
    return name;
  }
  function read(given?: string): string {
    const bytes = tree.get(nameOf(given));
    const content = bytes && contentOf(bytes);
    if (typeof content !== "string")
      throw new ToolError(content ? "This file is not text." : "There is no such file.");
    return content;
  }
  function write(given: string | undefined, content = ""): string {
    const name = nameOf(given);
    if ([...tree.keys()].some((other) => other.startsWith(`${name}/`) || name.startsWith(`${other}/`)))
      throw new ToolError("A file and a folder cannot have the same path.");
    tree.set(name, Buffer.from(content));
    return "Done.";
  }

  return [
    tool(
      "list_files",
      "Lists every file of the workspace.",
      [],
      () => [...tree.keys()].sort().join("\n") || "There is no file.",
    ),
    tool("read_file", "Gives a file's text.", ["path"], (values) => read(values.path)),
    tool("write_file", "Creates a file, or replaces all its text.", ["path", "content"], (values) =>
      write(values.path, values.content),
    ),
    tool(
      "edit_file",
      "Replaces a text that occurs exactly once in a file.",
      ["path", "old_text", "new_text"],
      (values) => {
        const parts = read(values.path).split(values.old_text || "\0");
        if (parts.length !== 2)
          throw new ToolError(`old_text occurs ${plural(parts.length - 1, "time")}, and must occur once.`);
        return write(values.path, parts.join(values.new_text));
      },
    ),
  ];
}

/** A model that can list, read, write and edit a case's files. It is given AGENTS.md, as a coding agent would be. */
async function modelWithFiles(
  config: SuiteAgentOf<"model">,
  guidance: Files,
  { around, findEndpoint, policy }: ArmContext,
): Promise<LocalAgent> {
  const system = [config.system, typeof guidance["AGENTS.md"] === "string" && "{{ assayGuidance }}"]
    .filter(Boolean)
    .join("\n\n");
  const guided = (item: Case) => ({
    ...item,
    input: { ...item.input, assayGuidance: asText(guidance["AGENTS.md"] ?? "") },
  });
  const agentOn = (tree: Tree) =>
    modelAgent({ maxTurns: DEFAULT_TURNS, ...config, system }, findEndpoint, policy, fileTools(tree));
  const model = await agentOn(new Map());

  return {
    endpoint: null,
    check(item) {
      const result = tryAgent(model, guided(item));
      if (result instanceof AppError) throw result;
    },
    async run(task, urgency, tracer) {
      const before = initialTree(guidance, task.case);
      const tree = new Map(before);
      const result = await askAgent(
        await agentOn(tree),
        { ...task, case: guided(task.case) },
        urgency,
        tracer,
      );
      if (result.status === "returned") return result;

      const validation = "failure" in result.answer ? undefined : await validate(around, task.case, tree);
      return { ...result, artifacts: describeWork(tracer, before, tree, validation) };
    },
  };
}

export async function modelArm(config: SuiteAgentOf<"model">, context: ArmContext): Promise<MadeArm> {
  const plain = await engineArm(config, context);
  if (!config.files) return plain;

  const { suite, policy } = context;
  const guidance = guidanceOf(suite, config.guidance);
  return {
    ...plain,
    agent: await modelWithFiles(config, guidance, context),
    settings: {
      ...plain.settings,
      ...(policy === "none" && { toolPolicy: policy }),
      guidance: hashesOf(guidance),
    },
  };
}
