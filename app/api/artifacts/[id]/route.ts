import type { NextRequest } from "next/server";
import { reply } from "@/app/_support/http";
import { mediaTypeOf } from "@/lib/core/web/media";
import { sessionActor } from "@/lib/services/people/session";
import { getArtifact } from "@/lib/services/suite-uploads/artifacts";
import { toResult } from "@/lib/services/to-result";

export async function GET(
  { nextUrl, headers }: NextRequest,
  { params }: { params: Promise<{ id: string }> },
) {
  const result = await toResult(async () =>
    getArtifact(await sessionActor(nextUrl.searchParams.get("teamId") ?? ""), {
      artifactId: (await params).id,
    }),
  );
  if (!result.ok) return reply(result);

  const { path, bytes } = result.data;
  const common = {
    "content-type": mediaTypeOf(path),
    // Opened on its own, even an SVG has no origin and runs no script.
    "content-security-policy": "sandbox; default-src 'none'; style-src 'unsafe-inline'; media-src 'self'",
    "accept-ranges": "bytes",
    "cache-control": "private, no-store",
  };

  // A browser seeks in a video by ranges.
  const [, first, last] = /^bytes=(\d+)-(\d*)$/.exec(headers.get("range") ?? "") ?? [];
  const start = Number(first);
  const end = Math.min(last ? Number(last) : Infinity, bytes.length - 1);
  if (!(start <= end)) return new Response(bytes, { headers: common });
  return new Response(bytes.subarray(start, end + 1), {
    status: 206,
    headers: { ...common, "content-range": `bytes ${start}-${end}/${bytes.length}` },
  });
}
