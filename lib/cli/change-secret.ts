import { invalid } from "@/lib/core/errors";
import { readConfig } from "@/lib/platform/config";
import { secretSource } from "@/lib/platform/data-folder";
import { print, printable } from "@/lib/platform/terminal";
import { changeSecret as change } from "@/lib/services/secret/change-secret";
import { readPassword } from "./account-input";
import { missingKeyLines } from "./missing-keys";

interface Options {
  oldSecretStdin?: boolean;
  lost?: boolean;
  data?: string;
}

export async function changeSecret(options: Options): Promise<void> {
  if (!options.oldSecretStdin && !options.lost)
    throw invalid("Give the old secret with --old-secret-stdin, or say --lost.");

  const config = readConfig(options);
  const oldSecret = options.oldSecretStdin ? await readPassword() : undefined;
  const { place, needKeys } = await change(config, oldSecret);
  const lines = [
    `The secret of ${place} is now the one in ${secretSource(config)}. Everyone signs in again.`,
    ...missingKeyLines(needKeys),
  ];
  await print(lines.map(printable).join("\n"));
}
