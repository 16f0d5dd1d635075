import { isHealthy } from "@/lib/services/check-health";

export async function GET() {
  const healthy = await isHealthy();
  return Response.json({ status: healthy ? "ok" : "unavailable" }, { status: healthy ? 200 : 503 });
}
