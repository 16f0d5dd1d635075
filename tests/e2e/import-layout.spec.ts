import { readFileSync } from "node:fs";
import { workbookOf } from "../support/workbook";
import { expect, test } from "./fixtures";
import { expectAccessible, field, openForm, press, upload } from "./steps";

async function choose(page, name, content) {
  await openForm(page, "Datasets", "Import cases");
  await field(page, "File of cases").setInputFiles(upload(name, content));
}

test("a file with no header is imported whole once its header row is set to none", async ({
  admin: page,
}) => {
  await choose(page, "places.csv", "Where is Oslo?,Norway\nWhere is Lima?,Peru");
  await expect(page.getByText(/seems to have no header/)).toBeVisible();

  await field(page, "Header row").selectOption("none");
  await page.getByLabel("Use of column2").selectOption("expected");
  await press(page, "Import 2 cases");
  await expect(page.getByRole("gridcell", { name: "Where is Oslo?" })).toBeVisible();
});

test("a workbook's sheet and header row are picked in the preview", async ({ admin: page }) => {
  const sheets = {
    Draft: [["question"], ["Old?"]],
    Final: [
      ["By", "Ada"],
      ["Frage", "Antwort"],
      ["Tee?", "Ja"],
    ],
  };
  await choose(page, "drinks.xlsx", workbookOf(sheets).bytes);

  await field(page, "Sheet").selectOption("Final");
  await field(page, "Header row").selectOption({ label: "Row 2: Frage, Antwort" });
  await expect(page.getByLabel("Use of Frage")).toBeVisible();
  await expectAccessible(page);
  await press(page, "Import 1 case");
  await expect(page.getByRole("gridcell", { name: "Tee?" })).toBeVisible();
});

test("a Parquet file is imported", async ({ admin: page }) => {
  await choose(page, "ice.parquet", readFileSync("tests/fixtures/parquet/snappy.parquet"));
  await press(page, "Import 2 cases");
  await expect(page.getByRole("gridcell", { name: "Is ice cold?" })).toBeVisible();
});
