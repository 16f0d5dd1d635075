import { jsonReply } from "@/app/_api/operation";
import { OPERATIONS } from "@/app/_api/operations";
import { readInput } from "@/app/_api/read-input";
import { AppError, httpStatus, invalid, type ErrorBody } from "@/lib/core/errors";
import { listOf } from "@/lib/core/values/text";
import { API_ROOT, EXPIRY_HEADER } from "@/lib/core/web/api";
import { tokenHolder } from "@/lib/services/people/token-holder";
import { toResult } from "@/lib/services/to-result";
import type { Operation } from "./operation";

/** The path's parameters, or nothing if the path is not this operation's. */
function match({ path }: Operation, segments: string[]): Record<string, string> | null {
  const parts = path.split("/");
  if (parts.length !== segments.length) return null;

  const parameters: Record<string, string> = {};
  for (const [index, part] of parts.entries()) {
    const segment = segments[index] ?? "";
    if (part.startsWith("{")) parameters[part.slice(1, -1)] = segment;
    else if (part !== segment) return null;
  }
  return parameters;
}

function findOperation({ method, url }: Request) {
  const segments = new URL(url).pathname.split("/");
  const here = OPERATIONS.flatMap((operation) => {
    const parameters = match(operation, segments);
    return parameters ? { operation, parameters } : [];
  });
  if (here.length === 0)
    throw new AppError("not_found", `There is no such route. ${API_ROOT}/openapi.json lists them.`);

  const wanted = here.find(({ operation }) => operation.method === method);
  if (wanted) return wanted;
  throw new AppError(
    "method_not_allowed",
    `This address takes ${listOf(here.map(({ operation }) => operation.method))}.`,
  );
}

/** Checks the token, its permissions and team, and then the input, before it looks up any object. */
async function answer(request: Request, headers: Headers): Promise<Response> {
  const caller = await tokenHolder(request.headers.get("authorization"));
  headers.set(EXPIRY_HEADER, caller.expiresAt.toISOString());

  const { operation, parameters } = findOperation(request);
  const lacking = operation.permissions.filter((permission) => !caller.scopes.includes(permission));
  if (lacking.length > 0)
    throw new AppError(
      "not_authorized",
      `This needs ${listOf(lacking)}, which the token or its owner lacks.`,
    );

  const input = await readInput(operation, request, parameters, (teamId) => {
    if (typeof teamId !== "string") throw invalid("Give the team's id as text.", "teamId");
    if (teamId !== caller.teamId)
      throw new AppError("not_authorized", "This token is for another team.", "teamId");
  });

  return operation.respond(input as never, caller).catch((error: unknown) => {
    const field = error instanceof AppError && error.field && operation.fields?.[error.field];
    throw field ? new AppError(error.code, error.message, field) : error;
  });
}

function refusal({ code, message, field }: ErrorBody): Response {
  const response = jsonReply(
    { error: { code, message: field ? `${field}: ${message}` : message, field } },
    httpStatus(code),
  );
  if (code === "authentication_failed") response.headers.set("www-authenticate", "Bearer");
  return response;
}

export async function handleApi(request: Request): Promise<Response> {
  const headers = new Headers({ "cache-control": "no-store" });
  const result = await toResult(() => answer(request, headers));
  const response = result.ok ? result.data : refusal(result.error);
  for (const [name, value] of headers) response.headers.set(name, value);
  return response;
}
