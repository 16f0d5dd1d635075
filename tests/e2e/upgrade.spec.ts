import { rmSync } from "node:fs";
import { ADMIN, assay, scratchFolder, serve } from "../support/process";
import { expect, test } from "./fixtures";
import { expectAccessible, fill, openSection, press, verdict } from "./steps";

test("a comparison from before an upgrade says so, and one press grades it by today's rules", async ({
  page,
}) => {
  const dataDir = scratchFolder();
  await assay(["restore", "tests/fixtures/0.1.0-graded.backup", "--data", dataDir]).exited;
  const server = await serve(dataDir);

  try {
    await page.goto(server.url);
    await fill(page, { Email: ADMIN.email, Password: ADMIN.password });
    await press(page, "Sign in");
    await openSection(page, "Experiments");
    for (const row of [0, 1])
      await page.getByRole("row", { name: /plain/ }).nth(row).getByRole("checkbox").check();
    await page.getByRole("link", { name: "Compare selected" }).click();

    await expect(verdict(page)).toContainText("city was graded by earlier rules");
    await expect(page.getByRole("row", { name: /^city/ })).toContainText("100.0%");
    await expectAccessible(page);

    await page.getByRole("button", { name: "Grade again by today's rules" }).dblclick();
    await expect(page.getByRole("row", { name: /^city/ })).not.toContainText("100.0%");
    await expect(verdict(page)).not.toContainText("graded by earlier rules");
    await page.getByRole("region", { name: "Candidate" }).getByRole("link").click();
    await expect(page.getByRole("list", { name: "Scores" }).getByRole("listitem")).toHaveText([
      /city.*earlier rules.*100\.0%/,
      /short/,
      /kind/,
      /city.*pass 2\D*1\D*0\.0%/,
    ]);
  } finally {
    await server.stop("SIGKILL");
    rmSync(dataDir, { recursive: true, force: true });
  }
});
