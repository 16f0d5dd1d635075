import { getServerSession, type NextAuthOptions } from "next-auth";
import Credentials from "next-auth/providers/credentials";
import { NIL as NO_SESSION } from "uuid";
import { AppError, messageOf } from "@/lib/core/errors";
import { CLIENT_ADDRESS_HEADER } from "@/lib/core/people/viewer";
import { DAY_MS } from "@/lib/core/values/time";
import { log } from "@/lib/platform/log";
import { runtime } from "@/lib/platform/runtime";
import { toResult } from "../to-result";
import type { Actor } from "../use-case";
import { checkCredentials } from "./check-credentials";
import { oidcProvider } from "./oidc-provider";
import { ensureOidcAccount } from "./single-sign-on";

declare module "next-auth" {
  interface Session {
    userId?: string;
    sessionId?: string;
  }
}

declare module "next-auth/jwt" {
  interface JWT {
    sessionId?: string;
  }
}

const LIFETIME_MS = 30 * DAY_MS;

async function startSession(userId: string): Promise<string> {
  const { db } = runtime();
  await db.session.deleteMany({ where: { userId, expiresAt: { lte: new Date() } } });
  return (await db.session.create({ data: { userId, expiresAt: new Date(Date.now() + LIFETIME_MS) } })).id;
}

async function endSession(id: string = NO_SESSION): Promise<void> {
  await runtime().db.session.deleteMany({ where: { id } });
}

const passwordProvider = Credentials({
  credentials: { email: {}, password: {} },
  async authorize(credentials, request) {
    const result = await toResult(() =>
      checkCredentials(credentials, String(request.headers?.[CLIENT_ADDRESS_HEADER])),
    );
    // next-auth hands an error's message to the sign-in page.
    if (!result.ok) throw new Error(result.error.code);
    return result.data === null ? null : { id: result.data };
  },
});

const callbacks: NextAuthOptions["callbacks"] = {
  async signIn({ user, account, profile }) {
    const refusal = account?.type === "oauth" && (await ensureOidcAccount(user.id, profile));
    return refusal ? `/login?error=${refusal}` : true;
  },
  async jwt({ token, user, account }) {
    if (!account) return token;
    const where = account.type === "oauth" ? { oidcSubject: user.id } : { id: user.id };
    const { id } = await runtime().db.user.findUniqueOrThrow({ where });
    // End the session of the cookie being replaced, which could otherwise be reused after Sign out.
    await endSession((await getServerSession(authOptions()))?.sessionId);
    return { sessionId: await startSession(id) };
  },
  async session({ session, token: { sessionId = NO_SESSION } }) {
    const where = { id: sessionId, expiresAt: { gt: new Date() } };
    const stored = await runtime().db.session.findFirst({ where });
    return { expires: session.expires, userId: stored?.userId, sessionId: stored?.id };
  },
};

/** A cookie holds only its session's id. The user and the role are looked up at each request. */
export function authOptions(): NextAuthOptions {
  const { secrets, oidc } = runtime();
  return {
    secret: secrets.sessionKey,
    session: { strategy: "jwt", maxAge: LIFETIME_MS / 1000 },
    pages: { signIn: "/login", error: "/login" },
    providers: [passwordProvider, ...(oidc ? [oidcProvider(oidc)] : [])],
    callbacks,
    events: { signOut: ({ token }) => endSession(token.sessionId) },
    logger: {
      error(code, details) {
        // A cookie from another installation on this host just means that nobody is signed in.
        if (code === "JWT_SESSION_ERROR") return;
        // The rest of the details can hold tokens.
        log.error(
          { code, reason: messageOf("error" in details ? details.error : details) },
          "Sign-in failed",
        );
      },
    },
  };
}

export async function sessionUserId(): Promise<string | undefined> {
  return (await getServerSession(authOptions()))?.userId;
}

export async function signedInUserId(): Promise<string> {
  const userId = await sessionUserId();
  if (userId) return userId;
  throw new AppError(
    "authentication_failed",
    "You are signed out. Sign in again in another tab, then retry.",
  );
}

export async function sessionActor(teamId: string): Promise<Actor> {
  return { userId: await signedInUserId(), teamId };
}
