import { passwordFor } from "@/lib/core/people/schema";
import { readConfig } from "@/lib/platform/config";
import { startRuntime } from "@/lib/platform/start";
import { print } from "@/lib/platform/terminal";
import { setPassword } from "@/lib/services/people/set-password";
import { parseOptions, readPassword } from "./account-input";

export async function resetPassword(options: { email: string; data?: string }): Promise<void> {
  const input = parseOptions(passwordFor, { email: options.email, password: await readPassword() });
  const stopRuntime = await startRuntime(readConfig(options));
  try {
    await setPassword(input);
    await print(`The password of ${input.email} is changed, and their sessions have ended.`);
  } finally {
    await stopRuntime();
  }
}
