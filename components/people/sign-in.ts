import { signIn, signOut } from "next-auth/react";
import { toast } from "sonner";
import { AppError } from "@/lib/core/errors";
import { describeRefusal } from "@/lib/core/people/sign-in";
import { unreachable } from "../data/use-action";

interface Credentials {
  email: string;
  password: string;
}

export async function startSession(credentials: Credentials): Promise<void> {
  const result = await signIn("credentials", { ...credentials, redirect: false, callbackUrl: "/" }).catch(
    unreachable,
  );
  if (!result?.ok) throw new AppError("authentication_failed", describeRefusal(result?.error));
}

/** Signs in and opens `next`, which must be a page of this site. */
export async function signInTo(next: string, credentials: Credentials): Promise<void> {
  await startSession(credentials);
  const target = new URL(next, window.location.origin);
  window.location.assign(target.origin === window.location.origin ? target : "/");
}

async function isStillSignedIn(): Promise<boolean> {
  try {
    const response = await fetch("/api/auth/session");
    return !response.ok || "userId" in (await response.json());
  } catch {
    return true;
  }
}

export async function signOutTo(next: string): Promise<void> {
  await signOut({ redirect: false }).catch(() => {});
  // `signOut` resolves even if the server refused it, so ask the server whether the session has ended.
  if (await isStillSignedIn())
    return void toast.error("You are still signed in. Check your connection, then try again.");
  sessionStorage.clear();
  window.location.assign(next);
}
