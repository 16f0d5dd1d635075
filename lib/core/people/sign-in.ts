const SIGN_ON_REFUSALS = {
  no_admin: "Assay has no admin yet.",
  no_email: "Your identity provider did not give your email address.",
  unverified:
    "Your identity provider does not vouch for your email address. Verify it there, or use a password.",
  taken: "Your email address belongs to an account that signs in as someone else.",
};

export type SignOnRefusal = keyof typeof SIGN_ON_REFUSALS;

const REFUSALS = new Map(
  Object.entries({
    ...SIGN_ON_REFUSALS,
    CredentialsSignin: "The email or password is wrong.",
    rate_limited: "Too many wrong passwords. Try again in 15 minutes.",
  }),
);

export function describeRefusal(code: string | null | undefined): string {
  return REFUSALS.get(code ?? "") ?? "Signing in failed. The server's log says why.";
}
