import { isUtf8 } from "node:buffer";
import { limitedBody, malformed } from "@/app/_support/http";
import { MAX_DEPTH } from "@/lib/core/dataset/import";
import { invalid, parseInput } from "@/lib/core/errors";
import { isDeeperThan, isJsonObject, type JsonObject } from "@/lib/core/values/json";
import { queryValue } from "@/lib/core/values/query-value";
import { fitScalars } from "@/lib/core/values/scalars";
import { formatCount } from "@/lib/core/values/text";
import { MAX_BODY_BYTES } from "@/lib/core/web/api";
import { parseAt } from "@/lib/files/json-records";
import type { Operation } from "./operation";

export const hasBody = ({ method }: Operation) => method !== "GET" && method !== "DELETE";

export const parameterNames = ({ path }: Operation) =>
  Array.from(path.matchAll(/\{(\w+)\}/g), ([, name = ""]) => name);

async function readBody(request: Request, { maxBodyBytes = MAX_BODY_BYTES }: Operation): Promise<JsonObject> {
  const tooLarge = `The body is larger than ${formatCount(maxBodyBytes / 1024)} KiB. Send it in parts or as a bundle, or import the file in the console.`;
  const bytes = new Uint8Array(
    await limitedBody(request, maxBodyBytes, tooLarge).arrayBuffer().catch(malformed),
  );
  if (!isUtf8(bytes)) throw invalid("The body is not UTF-8 text.");

  const body = bytes.length === 0 ? {} : parseAt(new TextDecoder().decode(bytes));
  if (!isJsonObject(body)) throw invalid("The body must be a JSON object.");
  if (isDeeperThan(body, MAX_DEPTH + 3))
    throw invalid(`The body is nested more than ${MAX_DEPTH} levels deep.`);
  return body;
}

/** Reads the fields from the path, and the body or query. `checkTeam` gets `teamId` before they are validated. */
export async function readInput(
  operation: Operation,
  request: Request,
  parameters: Record<string, string>,
  checkTeam: (teamId: unknown) => void,
): Promise<unknown> {
  const query = [...new URL(request.url).searchParams];
  for (const [key, value] of query) if (key === "teamId") checkTeam(value);
  const { teamId, ...body } = hasBody(operation) ? await readBody(request, operation) : {};
  if (teamId !== undefined) checkTeam(teamId);

  const repeated = query.find(([key], index) => query.findIndex(([other]) => other === key) < index);
  if (repeated) throw invalid("This query key is given twice.", repeated[0]);
  const keys = query.filter(([key]) => key !== "teamId");
  const { shape } = operation.input;
  const stray = keys.find(([key]) => hasBody(operation) || !Object.hasOwn(shape, key) || key in parameters);
  if (stray) throw invalid("This query key is not known here.", stray[0]);
  const twice = Object.keys(parameters).find((key) => Object.hasOwn(body, key));
  if (twice) throw invalid("This belongs in the path, not in the body.", twice);

  const texts = [...keys, ...Object.entries(parameters)].map(([key, text]) => [
    key,
    queryValue(shape[key], text),
  ]);
  return parseInput(operation.input, fitScalars(operation.input, { ...body, ...Object.fromEntries(texts) }));
}
