import { signIn } from "next-auth/react";
import { AppError } from "@/lib/core/errors";
import { unreachable } from "../data/use-action";

const REFUSALS: Record<string, string> = {
  CredentialsSignin: "The email or password is wrong.",
  rate_limited: "Too many wrong passwords. Try again in 15 minutes.",
};

/** Signs in and opens `next`, which must be a page of this site. */
export async function signInTo(
  next: string,
  credentials: { email: string; password: string },
): Promise<void> {
  const result = await signIn("credentials", { ...credentials, redirect: false }).catch(unreachable);
  if (!result?.ok) {
    throw new AppError(
      "authentication_failed",
      REFUSALS[result?.error ?? ""] ?? "Signing in failed. The server's log says why.",
    );
  }

  const target = new URL(next, window.location.origin);
  window.location.assign(target.origin === window.location.origin ? target : "/");
}
