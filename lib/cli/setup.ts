import { text } from "node:stream/consumers";
import { AppError, invalid, parseInput } from "@/lib/core/errors";
import { PERMISSIONS } from "@/lib/core/permissions";
import { firstAdmin } from "@/lib/core/schemas/people";
import { readConfig } from "@/lib/platform/config";
import { startRuntime } from "@/lib/platform/start";
import { createFirstAdmin } from "@/lib/services/people/create-first-admin";
import { createToken } from "@/lib/services/people/create-token";

interface Options {
  email: string;
  organization: string;
  team: string;
  data?: string;
  json?: boolean;
}

async function readAdmin({ email, organization, team }: Options) {
  const password = (await text(process.stdin)).replace(/\r?\n$/, "");
  try {
    return parseInput(firstAdmin, {
      email,
      password,
      organization,
      team,
      name: email.split("@")[0] || "Admin",
    });
  } catch (error) {
    throw error instanceof AppError ? invalid(`The ${error.field} is not valid. ${error.message}`) : error;
  }
}

export async function setup(options: Options): Promise<void> {
  const admin = await readAdmin(options);
  const stopRuntime = await startRuntime(readConfig(options));
  try {
    const { orgSlug, teamId, userId } = await createFirstAdmin(admin);
    const { token } = await createToken({ userId, teamId }, { name: "Setup", scopes: PERMISSIONS });
    console.log(
      options.json
        ? JSON.stringify({ orgSlug, teamId, token })
        : `${admin.email} is the admin of ${orgSlug}.\nTeam: ${teamId}\nToken, shown only now: ${token}`,
    );
  } finally {
    await stopRuntime();
  }
}
