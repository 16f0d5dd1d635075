import { promisify } from "node:util";
import { gunzip } from "node:zlib";
import type { z } from "zod";
import { MAX_UPLOAD_DEPTH } from "@/lib/core/dataset/import";
import { invalid, parseInput } from "@/lib/core/errors";
import { MAX_DOCUMENT_BYTES } from "@/lib/core/suite/bundle";
import { isDeeperThan } from "@/lib/core/values/json";
import { fitScalars } from "@/lib/core/values/scalars";
import { parseAt } from "@/lib/files/json-records";
import type { Context } from "../use-case";
import { stagedFile } from "./sessions";

/** Reads and validates a staged file of gzipped JSON. */
export async function stagedDocument<Schema extends z.ZodType>(
  context: Context,
  bundleId: string,
  schema: Schema,
): Promise<z.output<Schema>> {
  const { bytes } = await stagedFile(context, bundleId);
  const text = await promisify(gunzip)(bytes, { maxOutputLength: MAX_DOCUMENT_BYTES }).catch(() => {
    throw invalid("The staged file is not gzip, or holds more than 128 MiB.");
  });
  const document = parseAt(new TextDecoder().decode(text));
  if (isDeeperThan(document, MAX_UPLOAD_DEPTH)) throw invalid("The staged file is nested too deeply.");
  return parseInput(schema, fitScalars(schema, document));
}
