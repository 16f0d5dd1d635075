import { readConfig } from "@/lib/platform/config";
import { print, printable } from "@/lib/platform/terminal";
import { restoreBackup } from "@/lib/services/backup/restore-backup";
import { writeBackup } from "@/lib/services/backup/write-backup";
import { missingKeyLines } from "./missing-keys";

export async function backup(file: string, options: { data?: string; withSecret?: boolean }): Promise<void> {
  // Exit explicitly on a signal, so that the exit handler removes a half-written file.
  for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(130));
  const place = await writeBackup(readConfig(options), file, options);
  const advice = options.withSecret
    ? "It holds the secret, and so your API keys. Keep it as you would keep them."
    : "Its API keys open only with the server's secret (ASSAY_SECRET, or the data folder's secret file). Keep a copy of that apart.";
  await print(printable(`Wrote ${place} to ${file}. ${advice}`));
}

export async function restore(file: string, options: { data?: string }): Promise<void> {
  const { takenAt, place, needKeys } = await restoreBackup(readConfig(options), file);
  const lines = [`Restored the backup of ${takenAt} into ${place}.`, ...missingKeyLines(needKeys)];
  await print(lines.map(printable).join("\n"));
}
