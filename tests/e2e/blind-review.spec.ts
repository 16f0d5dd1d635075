import { jsonLines } from "../support/files";
import { expect, test } from "./fixtures";
import { createReview, expectAccessible, field, press, tab, upload } from "./steps";

test("an admin sees the labels that they import, and once assigned is told that those are hidden", async ({
  admin,
}) => {
  await createReview(admin, "Production", async () => {
    await admin.getByRole("radio", { name: "A file" }).click();
    const log = jsonLines([{ id: "a", question: "Why?", answer: "Because." }]);
    await field(admin, "File of questions and answers").setInputFiles(upload("log.jsonl", log));
    await expect(field(admin, "Use of answer")).toHaveValue("output");
  });
  await admin.getByText("Import labels made elsewhere").click();
  const labels = jsonLines([{ id: "a", rater: "Vendor", label: true, note: "Their note" }]);
  await field(admin, "File of labels").setInputFiles(upload("labels.jsonl", labels));
  await expect(admin.getByText("provisional, 1 of 1")).toBeVisible();

  await tab(admin, "Settings");
  await admin.getByRole("checkbox", { name: "Admin" }).check();
  await press(admin, "Save settings");
  await expect(admin.getByText("Saved", { exact: true })).toBeVisible();
  await tab(admin, "Overview");
  await expect(admin.getByText("The labels of 1 scenario are left out")).toBeVisible();
  await expectAccessible(admin);
  await tab(admin, "Scenarios");
  await expect(admin.getByText("Hidden until you label it")).toBeVisible();
});
