import { beforeAll, expect, test } from "vitest";
import { runtime } from "@/lib/platform/runtime";
import { checkCredentials } from "@/lib/services/people/check-credentials";
import { completeSetup } from "@/lib/services/people/complete-setup";
import { issueSetupLink } from "@/lib/services/people/setup-link";
import { range } from "../support/files";
import { ADMIN } from "../support/process";

const details = { ...ADMIN, name: "Admin", organization: "Café Ünion", team: "Main" };

let wrongLink, uses;

beforeAll(async () => {
  const token = await issueSetupLink();
  wrongLink = await completeSetup("a guess", details).catch((error) => error);
  uses = await Promise.allSettled([completeSetup(token, details), completeSetup(token, details)]);
});

test("only the printed link creates the admin, and only once", async () => {
  expect(wrongLink.code).toBe("not_authorized");
  expect(uses.flatMap(({ value }) => value ?? [])).toEqual([{ orgSlug: "cafe-union" }]);
  expect(await runtime().db.organization.count()).toBe(1);
  expect(await issueSetupLink()).toBeNull();
});

test("the password is kept as a scrypt hash, and the email's case does not matter", async () => {
  const user = await runtime().db.user.findFirst();
  expect(user.passwordHash).toMatch(/^scrypt\$32768\$/);
  expect(await checkCredentials({ ...ADMIN, email: " Admin@Example.com " }, "one")).toBe(user.id);
  expect(await checkCredentials({ ...ADMIN, password: "not the password" }, "one")).toBeNull();
  expect(await checkCredentials({ ...ADMIN, email: "nobody@example.com" }, "one")).toBeNull();
});

test("guesses are limited for an account, also when sent together from many addresses", async () => {
  await runtime().db.rateLimit.deleteMany();
  const guesses = await Promise.allSettled(
    range(15).map((n) => checkCredentials({ ...ADMIN, password: `guess ${n}` }, `address ${n}`)),
  );
  expect(guesses.filter(({ status }) => status === "fulfilled")).toHaveLength(10);
  await expect(checkCredentials(ADMIN, "another")).rejects.toMatchObject({ code: "rate_limited" });

  await runtime().db.rateLimit.updateMany({ data: { expire: Date.now() - 1 } });
  expect(await checkCredentials(ADMIN, "another")).not.toBeNull();
});

test("guesses are limited for an address, whatever the account", async () => {
  const guess = (address) => checkCredentials({ email: "other@example.com", password: "guess" }, address);
  await guess("busy");
  await runtime().db.rateLimit.update({ where: { key: "address:busy" }, data: { points: 100 } });
  await expect(guess("busy")).rejects.toMatchObject({ code: "rate_limited" });
  expect(await guess("quiet")).toBeNull();
});
