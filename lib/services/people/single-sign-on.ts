import type { OAuthConfig } from "next-auth/providers/oauth";
import { z } from "zod";
import { emailAddress } from "@/lib/core/people/schema";
import type { SignOnRefusal } from "@/lib/core/people/sign-in";
import { name } from "@/lib/core/values/schemas";
import type { OidcConfig } from "@/lib/platform/config";
import { runtime } from "@/lib/platform/runtime";
import { storePassword } from "./set-password";
import { needsSetup } from "./setup-link";
const claims = z.object({
  email: emailAddress,
  // Amazon Cognito sends it as text, and Microsoft Entra not at all.
  email_verified: z.union([z.boolean(), z.stringbool()]).optional(),
  name: name.optional().catch(undefined),
});

export function singleSignOnName(): string | null {
  return runtime().oidc?.name ?? null;
}

/** Creates an account for an OIDC subject, unless it has one. A new account is in no team until it is invited. */
export async function ensureOidcAccount(
  oidcSubject: string,
  profile: unknown,
): Promise<SignOnRefusal | undefined> {
  const { db } = runtime();
  if (await db.user.findUnique({ where: { oidcSubject } })) return undefined;
  if (await needsSetup()) return "no_admin";

  const { email, email_verified: isVerified, name } = claims.safeParse(profile).data ?? {};
  if (!email) return "no_email";

  const user = await db.user.findUnique({ where: { email } });
  if (isVerified === false || (user && !isVerified)) return "unverified";
  if (user?.oidcSubject) return "taken";
  if (!user) return void (await db.user.create({ data: { email, name: name ?? email, oidcSubject } }));

  await db.$transaction(async (tx) => {
    await tx.user.update({ where: { id: user.id }, data: { oidcSubject } });
    // Clear the password: the email was not verified when it was chosen, so someone else may have chosen it.
    await storePassword(tx, user.id, null, {
      byId: user.id,
      summary: "Changed from a password to single sign-on",
    });
  });
  return undefined;
}

export function oidcProvider({
  issuer,
  name,
  clientId,
  clientSecret,
}: OidcConfig): OAuthConfig<{ sub: string }> {
  return {
    ...{ id: "oidc", type: "oauth", name, clientId, clientSecret },
    wellKnown: `${issuer}/.well-known/openid-configuration`,
    authorization: { params: { scope: "openid email profile" } },
    checks: ["pkce", "state", "nonce"],
    idToken: true,
    // A provider may give the email in the ID token, at its userinfo endpoint, or both.
    userinfo: {
      async request({ client, tokens }) {
        const set = tokens as Exclude<Parameters<typeof client.userinfo>[0], string>;
        return { ...(await client.userinfo(set)), ...set.claims() };
      },
    },
    profile: ({ sub }) => ({ id: `${issuer} ${sub}` }),
  };
}
