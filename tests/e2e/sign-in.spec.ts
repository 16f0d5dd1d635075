import { randomUUID } from "node:crypto";
import { ADMIN } from "../support/process";
import { createAdmin, expect, test } from "./fixtures";
import { expectAccessible, field, heading, press } from "./steps";

async function signIn(page, password) {
  await field(page, "Email").fill(ADMIN.email);
  await field(page, "Password").fill(password);
  await Promise.all([page.waitForResponse(/auth\/callback/), press(page, "Sign in")]);
}

async function signOut(page) {
  await page.getByRole("button", { name: "Account" }).click();
  await page.getByRole("menuitem", { name: "Sign out" }).click();
  await expect(heading(page, "Sign in to Assay")).toBeVisible();
}

/** Each route that goes by the session's cookie. */
const ROUTES = [
  ["POST", "/api/console/getRun"],
  ["GET", "/api/download/exportDataset"],
  ["GET", `/api/artifacts/${randomUUID()}`],
];

test.use({ serverEnv: {} });

test("the link works once, and signing in returns to the page that was asked for", async ({
  page,
  server,
}) => {
  await page.goto(server.url);
  await expect(heading(page, "Assay has no admin yet")).toBeVisible();
  await page.goto(`${server.url}/setup?token=guess`);
  await expect(heading(page, "This link does not work")).toBeVisible();

  await createAdmin(page, server.setupLink);
  await signOut(page);
  await page.goto(server.setupLink);
  await expect(heading(page, "Sign in to Assay")).toBeVisible();
  await expectAccessible(page);

  const refused = await page.request.post(`${server.url}/api/console/getRun`);
  expect(refused.status()).toBe(401);

  await page.goto(`${server.url}/acme-labs/evaluate/datasets?search=x`);
  await signIn(page, ADMIN.password);
  await expect(page).toHaveURL(`${server.url}/acme-labs/evaluate/datasets?search=x`);

  await page.goto(`${server.url}/acme-labs/evaluate/datasets/nothing`);
  await expect(page.getByText("Nothing here")).toBeVisible();

  await page.goto(`${server.url}/login?next=${encodeURIComponent("//127.0.0.1:1/elsewhere")}`);
  await signIn(page, ADMIN.password);
  await expect(heading(page, "Home")).toBeVisible();
});

test("wrong passwords are told so, and then stopped", async ({ admin: page }) => {
  await signOut(page);
  for (let guess = 0; guess < 10; guess++) await signIn(page, `guess ${guess}`);
  await expect(page.getByText("The email or password is wrong.")).toBeVisible();

  await signIn(page, ADMIN.password);
  await expect(page.getByText("Too many wrong passwords")).toBeVisible();
});

test("a cookie that is put back after Sign out is refused, and another device stays signed in", async ({
  page,
  server,
  browser,
}) => {
  await createAdmin(page, server.setupLink);
  const other = await browser.newPage();
  await other.goto(server.url);
  await signIn(other, ADMIN.password);
  await expect(heading(other, "Home")).toBeVisible();

  const home = other.url();
  const openTab = await page.context().newPage();
  await openTab.goto(`${home}/members`);
  const routes = () =>
    Promise.all(
      ROUTES.map(async ([method, path]) =>
        (await page.request.fetch(server.url + path, { method })).status(),
      ),
    );
  expect(await routes()).not.toContain(401);

  const cookies = await page.context().cookies();
  await signOut(page);
  await page.context().addCookies(cookies);

  expect(await routes()).toEqual(ROUTES.map(() => 401));
  await press(openTab, "Create a link");
  await expect(openTab.getByText("You are signed out.")).toBeVisible();
  await page.goto(home);
  await expect(heading(page, "Sign in to Assay")).toBeVisible();

  await other.reload();
  await expect(heading(other, "Home")).toBeVisible();
  await other.close();
});

test("signing in again ends the browser's earlier session", async ({ page, server }) => {
  await createAdmin(page, server.setupLink);
  const [home, earlier] = [page.url(), await page.context().cookies()];
  await page.goto(`${server.url}/login`);
  await signIn(page, ADMIN.password);
  await expect(heading(page, "Home")).toBeVisible();

  await page.context().addCookies(earlier);
  await page.goto(home);
  await expect(heading(page, "Sign in to Assay")).toBeVisible();
});

test("a Sign out that does not reach the server says so", async ({ admin: page }) => {
  await page.route("**/api/auth/signout", (route) => route.abort(), { times: 1 });
  await page.getByRole("button", { name: "Account" }).click();
  await page.getByRole("menuitem", { name: "Sign out" }).click();
  await expect(page.getByText("You are still signed in.")).toBeVisible();
  await signOut(page);
});
