import { jsonReply } from "@/app/_api/operation";
import { limitedBody, malformed } from "@/app/_support/http";
import { httpStatus } from "@/lib/core/errors";
import { describeProxied, proxyCall } from "@/lib/services/connections/proxy";
import { tokenHolder } from "@/lib/services/people/token-holder";
import { toResult } from "@/lib/services/to-result";
import type { Actor } from "@/lib/services/use-case";

const MAX_CALL_BYTES = 32 * 2 ** 20;

type Params = { params: Promise<{ name: string }> };

async function answer(request: Request, work: (caller: Actor) => Promise<unknown>): Promise<Response> {
  const result = await toResult(async () =>
    work(await tokenHolder(request.headers.get("authorization"), "virtual")),
  );
  return result.ok
    ? jsonReply({ data: result.data })
    : jsonReply({ error: result.error }, httpStatus(result.error.code));
}

export function GET(request: Request, { params }: Params) {
  return answer(request, async (caller) => describeProxied(caller, { connection: (await params).name }));
}

export function POST(request: Request, { params }: Params) {
  return answer(request, async (caller) => {
    const call = await limitedBody(request, MAX_CALL_BYTES, "The call is larger than 32 MiB.")
      .json()
      .catch(malformed);
    return proxyCall(caller, { ...call, connection: (await params).name });
  });
}
