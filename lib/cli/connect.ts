import { listOf } from "@/lib/core/values/text";
import { print, printable } from "@/lib/platform/terminal";
import { offerSuite } from "@/lib/suite/runner/serve-jobs";
import { shutdownSignal } from "./shutdown";

export async function connect(file: string, options: { name?: string }): Promise<void> {
  const { agents, link, serveJobs } = await offerSuite({ file, ...options }, shutdownSignal().signal);
  await print(`Offering ${printable(listOf(agents))} at ${link}`);
  await serveJobs();
}
