// What a person does in a dataset's sheet.
import { readFile } from "node:fs/promises";
import { expect } from "@playwright/test";
import { casesIn, echoCases, fileOf, jsonLines } from "../support/files";
import { field, heading, importCases, openForm, press, upload } from "./steps";

export const cell = (page, text) => page.getByRole("gridcell", { name: text, exact: true });

export const tab = (page, name) =>
  page.getByRole("navigation", { name: "Dataset" }).getByRole("link", { name }).click();

/** Their ids are c0, c1 and so on, their questions q0 and their answers a0. `more` has further fields. */
export const givenCases = (page, count, more = {}) =>
  importCases(
    page,
    "Sums",
    upload(
      "a.jsonl",
      jsonLines(echoCases(count).map((item, n) => ({ ...item, expected: `a${n}`, ...more }))),
    ),
  );

export async function givenEmptySheet(page) {
  await openForm(page, "Datasets", "Import cases");
  await press(page, "Start with an empty sheet");
  await field(page.getByRole("dialog"), "Name").fill("Typed");
  await press(page, "Create");
  await expect(heading(page, "Typed")).toBeVisible();
  await cell(page, "Type or paste a new case").click();
}

/** Types the text, and presses each key that is in braces, as in `one{Tab}two{Shift+Enter}`. */
export async function type(page, text) {
  for (const [index, part] of text.split(/[{}]/).entries())
    await (index % 2 ? page.keyboard.press(part.replace("Ctrl", "ControlOrMeta")) : page.keyboard.type(part));
}

export async function retype(page, text, next) {
  await cell(page, text).click();
  await type(page, `${next}{Enter}`);
}

export async function paste(page, text) {
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await page.evaluate((text) => navigator.clipboard.writeText(text), text);
  await type(page, "{Ctrl+v}");
}

export async function save(page, version) {
  await press(page, "Save version");
  await expect(page.getByText(`Saved as version ${version}`)).toBeVisible();
}

export async function exported(page, name, button = "Export") {
  await press(page, button);
  const download = page.waitForEvent("download");
  await page.getByRole("menuitem", { name, exact: true }).click();
  return fileOf(
    (await download).suggestedFilename(),
    new Uint8Array(await readFile(await (await download).path())),
  );
}

export const savedCases = async (page, button) => casesIn(await exported(page, "JSONL", button));

/** Each saved case as its question and its answer. */
export const savedRows = async (page) =>
  (await savedCases(page)).map(({ input, expected }) => [input.question, expected]);
