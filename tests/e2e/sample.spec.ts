import { askSampleBot } from "@/lib/services/sample/bot";
import { SAMPLE_CASES } from "@/lib/services/sample/cases";
import { expect, test } from "./fixtures";
import { expectAccessible, heading, openSection, press, verdict } from "./steps";

const rightAnswers = (version) =>
  SAMPLE_CASES.filter(({ input, expected }) => askSampleBot({ version, ...input }).answer.includes(expected))
    .length;

async function runSample(page) {
  await press(page, "Run the sample");
  await expect(verdict(page)).toContainText("Help desk v2 is better");
}

test("the sample is labelled, and its results are what its bot really answers", async ({ admin: page }) => {
  await runSample(page);
  await expect(page.getByText("Sample", { exact: true })).toBeVisible();
  for (const version of ["v1", "v2"]) {
    await expect(page.getByRole("row", { name: "Right answer" })).toContainText(
      `${rightAnswers(version)} of ${SAMPLE_CASES.length}`,
    );
  }

  await page.getByRole("region", { name: "Candidate" }).getByRole("link").click();
  const rows = page.getByRole("region", { name: "Attempts" }).getByRole("row");
  await expect(rows.nth(12)).toBeInViewport({ ratio: 1 });
  await page.getByRole("radio", { name: "Not passing" }).click();
  await expect(rows).toHaveCount(1 + SAMPLE_CASES.length - rightAnswers("v2"));

  await openSection(page, "Home");
  await expect(page.getByRole("button", { name: "Run the sample" })).toHaveCount(0);
});

for (const [colorScheme, width] of [
  ["light", 1440],
  ["dark", 390],
]) {
  test(`every page is accessible and fits, in ${colorScheme} at ${width} px`, async ({ admin: page }) => {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 900 });
    await expectAccessible(page);
    await runSample(page);
    await expectAccessible(page);

    await page.getByRole("list", { name: "Cases" }).getByRole("button").first().click();
    await expect(page.getByRole("dialog")).toContainText("Trace");
    await expectAccessible(page);
    await page.keyboard.press("Escape");

    for (const section of ["Experiments", "Datasets", "Agents", "Evaluators", "Connections"]) {
      await openSection(page, section);
      const list = page.url();
      await expectAccessible(page);

      await page.getByRole("table").getByRole("link").first().click();
      await expect(heading(page, section)).toHaveCount(0);
      await expect(page.getByRole("heading", { level: 1 })).toBeVisible();
      await expectAccessible(page);

      await page.goto(`${list}/new`);
      await expect(page.getByRole("heading", { level: 1 })).toBeVisible();
      await expectAccessible(page);
    }
  });
}
