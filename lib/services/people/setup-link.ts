import { runtime } from "@/lib/platform/runtime";
import { hashToken, randomToken } from "@/lib/platform/secrets";

export async function needsSetup(): Promise<boolean> {
  return (await runtime().db.user.findFirst({ select: { id: true } })) === null;
}

/** The token of a new one-time link, or null once there is an admin. */
export async function issueSetupLink(): Promise<string | null> {
  if (!(await needsSetup())) return null;

  const token = randomToken();
  await runtime().db.setupLink.create({ data: { tokenHash: hashToken(token) } });
  return token;
}

export async function isLiveSetupLink(token: string): Promise<boolean> {
  return (await runtime().db.setupLink.count({ where: { tokenHash: hashToken(token) } })) > 0;
}
