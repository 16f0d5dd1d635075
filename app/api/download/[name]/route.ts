import type { NextRequest } from "next/server";
import { download, reply } from "@/app/_support/http";
import { DOWNLOADS, type DownloadName } from "@/lib/actions/downloads";
import { AppError } from "@/lib/core/errors";
import { tryParseJson } from "@/lib/core/values/json";
import { sessionActor } from "@/lib/services/people/session";
import { toResult } from "@/lib/services/to-result";

export async function GET(
  { nextUrl: { searchParams } }: NextRequest,
  { params }: { params: Promise<{ name: string }> },
) {
  const { name } = await params;
  const result = await toResult(async () => {
    const actor = await sessionActor(searchParams.get("teamId") ?? "");
    if (!Object.hasOwn(DOWNLOADS, name)) throw new AppError("not_found");
    return DOWNLOADS[name as DownloadName](actor, tryParseJson(searchParams.get("input") ?? "") as never);
  });
  // A browser would save a refusal as if it were the file, so the console asks first.
  if (result.ok && searchParams.has("check")) return reply({ ok: true, data: null });
  return result.ok ? download(result.data) : reply(result);
}
