import { MAX_READING_MIB, type UploadedFile } from "@/lib/core/dataset/import";
import { invalid } from "@/lib/core/errors";
import { parseTypedJson } from "@/lib/core/values/json";
import { mapInTurns } from "@/lib/files/in-turns";
import type { OpenFile, Row, Table } from "@/lib/files/table";
import { runtime } from "@/lib/platform/runtime";
import type { ParsedFile } from "./file-thread";

const MOST_SECONDS = 120;

function nameTheLimit(error: NodeJS.ErrnoException): never {
  const advice = "Split it, or save it as CSV or JSONL.";
  if (error.name === "AbortError")
    throw invalid(`The file takes more than ${MOST_SECONDS} s to read. ${advice}`);
  if (error.code === "ERR_WORKER_OUT_OF_MEMORY")
    throw invalid(`The file takes more than ${MAX_READING_MIB / 1024} GiB of memory to read. ${advice}`);
  throw error;
}

/** `openFile` for the server: in a thread, under a limit on time and on memory. */
export async function openUpload(file: UploadedFile): Promise<OpenFile> {
  const signal = AbortSignal.timeout(MOST_SECONDS * 1000);
  const {
    isOpen,
    choices,
    table,
    refusal = "",
  }: ParsedFile = await runtime().fileThreads.run(file, { signal }).catch(nameTheLimit);
  if (!isOpen) throw invalid(refusal);

  const rows = (
    await mapInTurns(table?.chunks ?? [], (chunk) => parseTypedJson(chunk) as unknown as Row[])
  ).flat();
  const read = table && { columns: table.columns, notes: table.notes, rows };
  return {
    choices,
    read() {
      if (!read) throw invalid(refusal);
      return read;
    },
  };
}

export async function readUpload(file: UploadedFile): Promise<Table> {
  return (await openUpload(file)).read();
}
