import { expect, test } from "./fixtures";
import { addConnection, field, heading, importCases, openForm, press, upload } from "./steps";

test("a form outlasts adding a connection, and drops an effort that the new one does not take", async ({
  admin: page,
  provider,
}) => {
  await openForm(page, "Agents", "New agent");
  await field(page, "Name").fill("Half done");
  const [other] = await Promise.all([
    page.context().waitForEvent("page"),
    page.getByRole("link", { name: "Add a connection" }).click(),
  ]);
  await addConnection(other, "First", { url: provider.url });
  await addConnection(other, "Second", { url: provider.url, kind: "Anthropic" });
  await other.close();
  await page.evaluate(() => window.dispatchEvent(new Event("focus")));

  await field(page, "Connection").selectOption({ label: "First" });
  await field(page, "Model").fill("small");
  await field(page, "Prompt").fill("{{question}}");
  await page.getByText("Parameters", { exact: true }).click();
  await field(page, "Reasoning effort").selectOption("minimal");
  await field(page, "Connection").selectOption({ label: "Second" });
  await press(page, "Save agent");
  await expect(heading(page, "Half done")).toBeVisible();
});

test("a launch puts no other dataset in the place of one that is archived", async ({ admin: page }) => {
  for (const name of ["Kept", "Gone"]) await importCases(page, name, upload("cases.csv", "id,question\na,b"));
  await press(page, "Archive");
  await expect(page.getByRole("button", { name: "Restore" })).toBeVisible();
  await page.getByRole("link", { name: "New experiment" }).click();
  await expect(page.getByText(/The dataset .Gone. is archived/)).toBeVisible();
  await expect(field(page, "Dataset")).toHaveValue("");
});
