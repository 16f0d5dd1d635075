import { ADMIN } from "../support/process";
import { expect, test } from "./fixtures";
import { startIdentityProvider } from "./identity-provider";
import {
  expectAccessible,
  expectAccessibleBothWays,
  field,
  heading,
  invite,
  openSection,
  press,
} from "./steps";

const withSignOn = test.extend({
  async identity({}, use) {
    const identity = await startIdentityProvider();
    await use(identity);
    identity.close();
  },
  serverEnv: ({ identity }, use) => use(identity.env),
});

withSignOn(
  "people join by single sign-on, change teams and passwords, and are removed",
  async ({ admin, server, identity }) => {
    identity.serve(server.url);
    const visit = async (url) => {
      const page = await (await admin.context().browser().newContext()).newPage();
      await page.goto(url);
      return page;
    };

    await openSection(admin, "Members");
    await press(admin, "New team");
    await field(admin, "Team name").fill("Support");
    await press(admin, "Create team");
    await expect(admin).toHaveURL(`${server.url}/acme-labs~support/evaluate/members`);
    await openSection(admin, "Home");
    await openSection(admin, "Members");
    await field(admin, "Role").selectOption("viewer");
    await press(admin, "Create a link");
    const link = await field(admin, "Invitation link").inputValue();

    identity.login = "unverified";
    const stranger = await visit(server.url);
    await press(stranger, "Continue with Acme ID");
    await expect(stranger.getByText("does not vouch for your email address")).toBeVisible();
    await expectAccessible(stranger);

    identity.login = "pm";
    const pm = await visit(server.url);
    await press(pm, "Continue with Acme ID");
    await expect(pm.getByText("You are signed in as pm@example.com, but are in no team")).toBeVisible();
    await pm.goto(link);
    await press(pm, "Join");
    await expect(heading(pm, "Home")).toBeVisible();
    await pm.goto(`${server.url}/acme-labs/evaluate/datasets`);
    await expect(pm.getByText("a team that you are not in"), "the first team's page").toBeVisible();
    await pm.goto(`${server.url}/acme-labs`);
    await expect(pm).toHaveURL(`${server.url}/acme-labs~support/evaluate`);
    await openSection(pm, "Datasets");
    await expect(pm.getByRole("link", { name: "Import cases" })).toHaveCount(0);

    await admin.reload();
    await expect(field(admin, "Role of pm")).toBeEnabled();
    await field(admin, "Role of pm").press("End");
    await field(admin, "Role of pm").press("ArrowUp");
    await expect(admin.getByText("pm will have the role of editor.")).toBeVisible();
    await pm.reload();
    await expect(pm.getByRole("link", { name: "Import cases" })).toHaveCount(0);
    await press(admin, "Change the role");
    await expect(admin.getByText("pm now has the role of editor")).toBeVisible();
    await pm.reload();
    await expect(pm.getByRole("link", { name: "Import cases" }).first()).toBeVisible();

    await press(admin, "More for pm");
    await admin.getByRole("menuitem", { name: "Make a password reset link" }).click();
    const second = await visit(await field(admin, "Reset link").inputValue());
    await expectAccessible(admin);
    await expectAccessibleBothWays(second);
    await field(second, "New password").fill(ADMIN.password);
    await press(second, "Save and sign in");
    await expect(heading(second, "Home")).toBeVisible();
    await pm.reload();
    await expect(heading(pm, "Sign in to Assay"), "a reset ends the earlier sessions").toBeVisible();

    await press(second, "Account: pm");
    await second.getByRole("menuitem", { name: "Account" }).click();
    await field(second, "Current password").fill(ADMIN.password);
    await field(second, "New password").fill("another long password");
    await press(second, "Change password");
    await expect(second.getByText("Password changed.")).toBeVisible();
    await openSection(second, "Datasets");

    await press(admin, "More for pm");
    await admin.getByRole("menuitem", { name: "Remove from the team" }).click();
    await press(admin, "Remove");
    await expect(field(admin, "Role of pm")).toHaveCount(0);
    await second.reload();
    await expect(second.getByText("Nothing here")).toBeVisible();

    await openSection(admin, "Audit log");
    await expect(admin.getByRole("row")).toContainText([
      "Removed pm@example.com",
      "Changed their password",
      "from viewer to editor",
      "Joined as viewer",
    ]);
    await expectAccessible(admin);

    await press(admin, "Account: Admin");
    await admin.getByRole("menuitemradio", { name: "Main" }).click();
    await expect(admin).toHaveURL(`${server.url}/acme-labs/evaluate`);
  },
);

test("a role is not changed from a page that shows an older one", async ({ admin }) => {
  await (await invite(admin, "editor")).close();
  await openSection(admin, "Members");
  const older = await admin.context().newPage();
  await older.goto(admin.url());
  const role = (page) => field(page, "Role of The editor");

  await role(admin).selectOption("viewer");
  await press(admin, "Change the role");
  await expect(admin.getByText("now has the role of viewer")).toBeVisible();

  await role(older).selectOption("admin");
  await press(older, "Change the role");
  await expect(older.getByText("Someone gave The editor the role of viewer meanwhile")).toBeVisible();
  await expect(role(older)).toHaveValue("viewer");
});
