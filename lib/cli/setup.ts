import { firstAdmin } from "@/lib/core/people/schema";
import { TOKEN_SCOPES } from "@/lib/core/people/token";
import { readConfig } from "@/lib/platform/config";
import { runtime } from "@/lib/platform/runtime";
import { startRuntime } from "@/lib/platform/start";
import { print, printJson } from "@/lib/platform/terminal";
import { createFirstAdmin } from "@/lib/services/people/create-first-admin";
import { createToken } from "@/lib/services/people/tokens";
import { parseOptions, readPassword } from "./account-input";

interface Options {
  email: string;
  organization: string;
  team: string;
  data?: string;
  json?: boolean;
}

export async function setup(options: Options): Promise<void> {
  const { email, organization, team } = options;
  const name = email.split("@")[0] || "Admin";
  const admin = parseOptions(firstAdmin, { email, organization, team, name, password: await readPassword() });
  const stopRuntime = await startRuntime(readConfig(options));
  try {
    const { orgSlug, teamId, userId } = await createFirstAdmin(admin);
    const { token } = await createToken({ userId, teamId }, { name: "Setup", scopes: TOKEN_SCOPES });
    if (options.json) return await printJson(JSON.stringify({ orgSlug, teamId, token }));
    await print(`${admin.email} is the admin of ${orgSlug}, in ${runtime().place}`);
    await print(`Team: ${teamId}\nToken, shown only now: ${token}`);
  } finally {
    await stopRuntime();
  }
}
