import { limitedBody, malformed, reply } from "@/app/_support/http";
import { askSampleBot } from "@/lib/services/sample/bot";
import { toResult } from "@/lib/services/to-result";

export async function POST(request: Request, { params }: { params: Promise<{ version: string }> }) {
  const result = await toResult(async () => {
    const body = await limitedBody(request, 16_384, "The question is too long.").json().catch(malformed);
    return askSampleBot({ ...body, ...(await params) });
  });
  return result.ok ? Response.json(result.data) : reply(result);
}
