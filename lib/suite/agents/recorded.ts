import { hasColumnFor } from "@/lib/core/agent/kinds/recorded";
import { partsNotGiven, traitsOf } from "@/lib/core/agent/schema";
import { invalid } from "@/lib/core/errors";
import type { SuiteAgentOf } from "@/lib/core/suite/schema";
import { quote } from "@/lib/core/values/text";
import { hashOf } from "@/lib/files/content-hash";
import { classifyColumn, hasToolResults, recordedFromTable, type Recording } from "@/lib/files/recorded";
import { suggest } from "../config/explain";
import { inFile, readBytes, readTableFile } from "../read-file";
import type { ArmContext, MadeArm } from "./arm";

export async function recordedArm(config: SuiteAgentOf<"recorded">, { suite }: ArmContext): Promise<MadeArm> {
  const file = suite.resolve(config.file);
  const table = await readTableFile(file);
  const { rows, scoreColumns } = await inFile(file, () => recordedFromTable(table));
  const columns = traitsOf(config).scoreColumns ?? [];
  for (const { name, type } of columns) {
    if (hasColumnFor(scoreColumns, { name, type })) continue;
    const why = table.columns.includes(name)
      ? (classifyColumn(table, name).note ?? "")
      : suggest(name, table.columns);
    throw invalid(`${file} has no column ${quote(name)} of ${type} values. ${why}`, `scores.${name}`);
  }

  const byKey = new Map(
    rows.map(({ caseId, repetition, recording }) => [`${repetition} ${caseId}`, recording]),
  );
  const has = (part: keyof Recording) => rows.some(({ recording }) => recording[part] !== undefined);
  return {
    agent: { endpoint: null },
    settings: { ...config, contents: hashOf(await readBytes(file)) },
    lacking: partsNotGiven(config, false, {
      context: has("context"),
      toolCalls: has("toolCalls"),
      toolResults: rows.some(({ recording }) => hasToolResults(recording)),
    }),
    recorded: {
      columns,
      repetitions: rows.reduce((most, row) => Math.max(most, row.repetition), 1),
      find: (caseId, repetition) => byKey.get(`${repetition} ${caseId}`),
    },
  };
}
