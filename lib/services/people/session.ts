import { getServerSession, type NextAuthOptions } from "next-auth";
import Credentials from "next-auth/providers/credentials";
import { AppError } from "@/lib/core/errors";
import { CLIENT_ADDRESS_HEADER } from "@/lib/core/viewer";
import { log } from "@/lib/platform/log";
import { runtime } from "@/lib/platform/runtime";
import { settle } from "../settle";
import type { Actor } from "../use-case";
import { checkCredentials } from "./check-credentials";

declare module "next-auth" {
  interface Session {
    userId?: string;
  }
}

const passwordProvider = Credentials({
  credentials: { email: {}, password: {} },
  async authorize(credentials, request) {
    const result = await settle(() =>
      checkCredentials(credentials, String(request.headers?.[CLIENT_ADDRESS_HEADER])),
    );
    // next-auth hands an error's message to the sign-in page.
    if (!result.ok) throw new Error(result.error.code);
    return result.data === null ? null : { id: result.data };
  },
});

/** A session holds the user's id and nothing else. Roles are looked up at each request. */
export function authOptions(): NextAuthOptions {
  return {
    secret: runtime().secrets.sessionKey,
    session: { strategy: "jwt" },
    pages: { signIn: "/login", error: "/login" },
    providers: [passwordProvider],
    callbacks: { session: ({ session, token }) => ({ expires: session.expires, userId: token.sub }) },
    logger: {
      // A cookie from another installation on this host just means that nobody is signed in.
      error: (code, details) =>
        code !== "JWT_SESSION_ERROR" && log.error({ code, details }, "Sign-in failed"),
    },
  };
}

export async function sessionUserId(): Promise<string | undefined> {
  return (await getServerSession(authOptions()))?.userId;
}

export async function sessionActor(teamId: string): Promise<Actor> {
  const userId = await sessionUserId();
  if (!userId)
    throw new AppError(
      "authentication_failed",
      "You are signed out. Sign in again in another tab, then retry.",
    );
  return { userId, teamId };
}
