import { rmSync } from "node:fs";
import { startRuntime } from "@/lib/platform/start";
import { scratchFolder } from "./process";

/** Creating an embedded database takes seconds, so it is done once and each test file works on a copy. */
export default async function createTemplate(project) {
  const dataDir = scratchFolder();
  const stop = await startRuntime({ dataDir });
  await stop();
  project.provide("templateFolder", dataDir);
  return () => rmSync(dataDir, { recursive: true, force: true });
}
