import { afterEach, expect, test, vi } from "vitest";
import { secretFilter, withoutSecrets } from "@/lib/engine/calls/hide-secrets";
import { readServerUrl } from "@/lib/platform/database/server-url";
import { hostOf } from "@/lib/suite/config/endpoints";
import { keysAmong } from "@/lib/suite/environment";

afterEach(() => vi.unstubAllEnvs());

test.each([
  ["http://me:hunter2%40secret@proxy:3128", "hunter2@secret or hunter2%40secret", "[key] or [key]"],
  ["me:short@proxy:3128", "me:short@proxy:3128", "[key]"],
  ["http://me@proxy:3128", "http://me@proxy:3128", "http://me@proxy:3128"],
])("a password in the proxy %s is a secret", (proxy, printed, kept) => {
  vi.stubEnv("https_proxy", proxy);
  expect(withoutSecrets(printed, keysAmong(["https_proxy"]))).toBe(kept);
});

test("a program's output loses a key in any spelling, wherever it is split", () => {
  const key = 'ab/cd+ef"gh';
  vi.stubEnv("SHOP_KEY", key);
  const printed = `${key} ${encodeURIComponent(key)} ${JSON.stringify(key)} ab/c`;
  for (let at = 0; at <= printed.length; at++) {
    const pieces = [];
    const filter = secretFilter(keysAmong(["SHOP_KEY"]), (text) => pieces.push(text));
    filter.add(printed.slice(0, at));
    filter.add(printed.slice(at));
    filter.end();
    expect(pieces.join("")).toBe('[key] [key] "[key]" ab/c');
  }
});

test("a built-in connection's host is in the region of the environment, or unknown", () => {
  for (const name of ["AWS_REGION", "AWS_DEFAULT_REGION"]) vi.stubEnv(name, "");
  expect(hostOf({ connections: {} }, "bedrock")).toBeUndefined();
  vi.stubEnv("AWS_REGION", "eu-west-1");
  expect(hostOf({ connections: {} }, "bedrock").baseUrl).toContain(".eu-west-1.");
});

test("direct negotiation of TLS keeps the database's authority", () => {
  const url = readServerUrl(
    `postgresql://db/assay?sslnegotiation=direct&sslrootcert=${import.meta.filename}`,
  );
  // Left in the string, it would make `pg` replace the options for TLS.
  expect(url.connectionString()).toBe("postgresql://db/assay?");
  expect(url.tlsFor("verified")).toMatchObject({
    sslnegotiation: "direct",
    ssl: { ca: expect.stringContaining("vitest") },
  });
});
