import { unavailable } from "@/lib/core/errors";
import { runtime } from "@/lib/platform/runtime";

export function sampleBaseUrl(): string {
  const { localUrl } = runtime();
  if (!localUrl) throw unavailable("The sample bot is served by the console, which is not running here.");
  return `${localUrl}/api/sample`;
}

/** Updates the sample's connection at start-up, since the port may have changed. */
export async function repointSample(): Promise<void> {
  await runtime().db.connection.updateMany({ where: { sample: true }, data: { baseUrl: sampleBaseUrl() } });
}
