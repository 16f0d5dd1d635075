import { print, printJson } from "@/lib/platform/terminal";
import { connect } from "@/lib/suite/api/client";
import { sendRun } from "@/lib/suite/api/send-run";
import { readRun } from "@/lib/suite/evidence/baseline";
import { asBadUsage } from "@/lib/suite/usage";

export async function upload(folder: string, { url, json }: { url?: string; json?: boolean }): Promise<void> {
  const { journal, cases } = await readRun(folder);
  const { experiments, links } = await sendRun(await connect(url).catch(asBadUsage), journal, cases);
  await (json ? printJson(JSON.stringify({ experiments })) : print(links.join("\n")));
}
