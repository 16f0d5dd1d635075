import { limitedBody, malformed } from "@/app/_support/http";
import { replyWithProgress } from "@/app/_support/progress";
import { REQUESTS, type RequestName } from "@/lib/actions/requests";
import { FILE_TOO_LARGE, MAX_FILE_BYTES } from "@/lib/core/dataset/import";
import { AppError } from "@/lib/core/errors";
import { TEAM_HEADER } from "@/lib/core/people/viewer";
import { sessionActor } from "@/lib/services/people/session";
import { toResult } from "@/lib/services/to-result";

const MAX_BODY_BYTES = MAX_FILE_BYTES + 2 ** 20;

async function readInput(request: Request): Promise<unknown> {
  const form = await limitedBody(request, MAX_BODY_BYTES, FILE_TOO_LARGE).formData();
  const input = JSON.parse(String(form.get("input")));
  const file = form.get("file");
  if (!(file instanceof File)) return input;

  const layout = JSON.parse(String(form.get("layout") ?? "{}"));
  return { ...input, file: { name: file.name, bytes: new Uint8Array(await file.arrayBuffer()), layout } };
}

export async function POST(request: Request, { params }: { params: Promise<{ name: string }> }) {
  const { name } = await params;
  return replyWithProgress(request, (onProgress) =>
    toResult<unknown>(async () => {
      const actor = await sessionActor(request.headers.get(TEAM_HEADER) ?? "");
      if (!Object.hasOwn(REQUESTS, name)) throw new AppError("not_found");
      // Each use case parses its own input.
      return REQUESTS[name as RequestName](
        { ...actor, onProgress },
        (await readInput(request).catch(malformed)) as never,
      );
    }),
  );
}
