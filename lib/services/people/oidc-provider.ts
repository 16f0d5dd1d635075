// How next-auth talks to an OpenID Connect provider.
import type { OAuthChecks, OAuthConfig } from "next-auth/providers/oauth";
import { custom, TokenSet, type BaseClient, type CallbackParamsType } from "openid-client";
import { tryParseJson } from "@/lib/core/values/json";
import { textAt } from "@/lib/core/values/json-path";
import type { OidcConfig } from "@/lib/platform/config";
import { ProxyingAgent } from "./proxying-agent";

/** The library's own limit of 3.5 s is less than some providers' token endpoints take. */
const TIMEOUT_MS = 30_000;

/** The algorithms that sign with one of the provider's published keys. */
const SIGNED_BY_PROVIDER = /^([RPE]S(256|384|512)|EdDSA)$/;

/** The library accepts one algorithm, which it must be told. Only the token shows which one the provider chose. */
function verifierOf(client: BaseClient, idToken: string): BaseClient {
  const header = Buffer.from(idToken.split(".")[0] ?? "", "base64url").toString();
  const algorithm = textAt(tryParseJson(header) ?? null, "alg");
  if (!SIGNED_BY_PROVIDER.test(algorithm)) return client;

  const verifier = new client.issuer.Client({ ...client.metadata, id_token_signed_response_alg: algorithm });
  verifier[custom.clock_tolerance] = client[custom.clock_tolerance];
  return verifier;
}

/** The three steps of `client.callback`, taken apart so that the ID token is seen before it is verified. */
async function redeemCode(
  client: BaseClient,
  redirectUri: string,
  { code, state, iss }: CallbackParamsType,
  checks: OAuthChecks,
): Promise<TokenSet> {
  await client.callback(redirectUri, { state, ...(iss !== undefined && { iss }) }, checks);
  const tokens = await client.grant({
    grant_type: "authorization_code",
    code,
    redirect_uri: redirectUri,
    code_verifier: checks.code_verifier,
  });
  if (!tokens.id_token) throw new Error("The provider gave no ID token.");
  await verifierOf(client, tokens.id_token).callback(
    redirectUri,
    { state, id_token: tokens.id_token },
    checks,
  );
  return tokens;
}

/** A provider may give the email in the ID token, at its userinfo endpoint if it has one, or both. */
async function readClaims(client: BaseClient, tokens: TokenSet) {
  const claims = tokens.claims();
  const isWhole = claims.email && claims.name && (claims.email_verified ?? claims.xms_edov) !== undefined;
  if (isWhole || !client.issuer.metadata.userinfo_endpoint) return claims;

  const info = await client.userinfo(tokens);
  const merged = { ...info, ...claims };
  if (claims.email === info.email) return merged;
  // What one of the two says about its address must not vouch for the other's.
  const { email, email_verified, xms_edov } = claims.email ? claims : info;
  return { ...merged, email, email_verified, xms_edov };
}

export function oidcProvider({
  issuer,
  name,
  clientId,
  clientSecret,
}: OidcConfig): OAuthConfig<{ sub: string }> {
  return {
    id: "oidc",
    type: "oauth",
    name,
    clientId,
    clientSecret,
    wellKnown: `${issuer}/.well-known/openid-configuration`,
    httpOptions: { timeout: TIMEOUT_MS, agent: new ProxyingAgent(TIMEOUT_MS) },
    authorization: { params: { scope: "openid email profile" } },
    checks: ["pkce", "state", "nonce"],
    idToken: true,
    token: {
      request: async ({ client, provider, params, checks }) => ({
        tokens: await redeemCode(client, provider.callbackUrl, params, checks),
      }),
    },
    userinfo: { request: ({ client, tokens }) => readClaims(client, new TokenSet(tokens)) },
    profile: ({ sub }) => ({ id: `${issuer} ${sub}` }),
  };
}
