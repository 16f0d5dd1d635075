// Every form of the console, for every-form.spec.ts. Files are named from components/, without their ending.
import { expect } from "@playwright/test";
import { answersReview, atScenario } from "./label-steps";
import { givenCases } from "./sheet-steps";
import {
  addAgent,
  addConnection,
  addEvaluator,
  addMonitor,
  createReview,
  field,
  fill,
  openForm,
  openSection,
  press,
  runSample,
  tab,
  upload,
} from "./steps";

const CLASH = /Someone saved this while you were editing/;

const dialog = (button) => async (page) => {
  await page
    .getByRole("button", { name: button, exact: typeof button === "string" })
    .first()
    .click();
  await expect(page.getByRole("dialog")).toBeVisible();
};

async function givenAgent(page, provider) {
  await addConnection(page, "Provider", { url: provider.url });
  await givenCases(page, 3);
  await addAgent(page, "Bot");
}

async function givenRelease(page, provider) {
  await addEvaluator(page, "Exact");
  await givenAgent(page, provider);
  await page.getByRole("link", { name: "Release" }).click();
  await expect(field(page, "Score")).toBeVisible();
}

async function givenLaunch(page, provider) {
  await addEvaluator(page, "Exact");
  await givenAgent(page, provider);
  await openForm(page, "Experiments", "New experiment");
}

/**
 * `given` ends on the form's page, and `open` shows it there. One that edits something has the `clash` that it
 * shows.
 */
export const FORMS = {
  "an agent's form": {
    files: ["agents/agent-form"],
    given: givenAgent,
    ...{ field: "System prompt", submit: "Save agent", clash: CLASH },
  },
  "New agent": {
    files: ["agents/agent-form"],
    async given(page, provider) {
      await givenAgent(page, provider);
      await openForm(page, "Agents", "New agent");
    },
    ...{ field: "Name", submit: "Save agent" },
  },
  "a monitor's settings": {
    files: ["monitors/monitor-form"],
    async given(page) {
      await addEvaluator(page, "Is JSON", { check: "Is valid JSON" });
      await addMonitor(page, "Live", "Is JSON");
      await page.getByRole("link", { name: "Settings" }).click();
      await expect(field(page, "Name")).toHaveValue("Live");
    },
    ...{ field: "Name", submit: "Save monitor", clash: CLASH },
  },
  "an evaluator's form": {
    files: ["evaluators/evaluator-form"],
    async given(page, provider) {
      await addConnection(page, "Provider", { url: provider.url });
      await addEvaluator(page, "Polite", { kind: "Judge", fields: { Rubric: "It is polite." } });
    },
    ...{ field: "Rubric", submit: "Save evaluator", clash: CLASH },
  },
  "a connection's form": {
    files: ["connections/connection-form"],
    given: (page, provider) => addConnection(page, "Provider", { url: provider.url }),
    ...{ field: "Model", submit: "Save connection", clash: CLASH },
  },
  "the caps": {
    files: ["usage/caps"],
    given: (page) => openSection(page, "Usage"),
    texts: ["4711", "815"],
    ...{ field: "Monthly budget in USD", submit: "Save caps", clash: CLASH },
  },
  "the publish gate": {
    files: ["releases/gate-form"],
    given: givenRelease,
    texts: ["62.5", "87.5"],
    ...{ field: "Least pass rate, %", submit: /^(Set|Save) the gate$/, clash: CLASH },
  },
  "Publish anyway": {
    files: ["releases/release-card"],
    async given(page, provider) {
      await givenRelease(page, provider);
      await press(page, "Set the gate");
    },
    open: dialog("Publish anyway"),
    ...{ field: "Why override the gate?", submit: "Override and publish" },
  },
  "New review": {
    files: ["reviews/create/review-form"],
    async given(page, provider) {
      await givenAgent(page, provider);
      await openForm(page, "Reviews", "New review");
    },
    ...{ field: "Name", submit: "Create review" },
  },
  "a review's settings": {
    files: ["reviews/settings-form"],
    async given(page, provider) {
      await givenAgent(page, provider);
      await createReview(page, "Tone");
      await tab(page, "Settings");
      await page.waitForURL(/settings/);
    },
    ...{ field: "Guidelines", submit: "Save settings", clash: CLASH },
  },
  "New token": {
    files: ["people/token-form"],
    given: (page) => page.goto(`${page.url()}/account/access`),
    ...{ field: "Name", submit: "Create the token" },
  },
  "New ingest key": {
    files: ["people/ingest-key-form"],
    given: (page) => page.goto(`${page.url()}/account/ingest-keys`),
    ...{ field: "Name", submit: "Create the key" },
  },
  "Rename team": {
    files: ["people/team-buttons"],
    given: (page) => openSection(page, "Members"),
    open: dialog("Rename team"),
    ...{ field: "Team name", submit: "Rename", clash: /Someone renamed the team/ },
  },
  "a dataset's Rename": {
    files: ["datasets/rename-button"],
    given: (page) => givenCases(page, 3),
    open: dialog("Rename"),
    ...{ field: "Name", submit: "Rename", clash: /renamed/ },
  },
  "New dataset": {
    files: ["datasets/start-empty"],
    given: (page) => openForm(page, "Datasets", "Import cases"),
    open: dialog("Start with an empty sheet"),
    ...{ field: "Name", submit: "Create" },
  },
  "Import cases": {
    files: ["datasets/import-form"],
    given: (page) => openForm(page, "Datasets", "Import cases"),
    open: (page) => field(page, "File of cases").setInputFiles(upload("a.csv", "id,question\na,b")),
    ...{ field: "Dataset name", submit: "Import 1 case" },
  },
  "Save as slice": {
    files: ["datasets/editor/slice-dialog"],
    given: (page) => givenCases(page, 3),
    async open(page) {
      await fill(page, { "Search cases": "q1" });
      await dialog("Save as slice")(page);
    },
    ...{ field: "Slice", submit: "Save slice" },
  },
  "Add to dataset": {
    files: ["datasets/add-to-dataset"],
    async given(page) {
      await givenCases(page, 1);
      await answersReview(page, 1);
      await tab(page, "Annotate");
      await atScenario(page, 1);
    },
    async open(page) {
      await press(page, "Add to dataset");
      await field(page, "Dataset").selectOption({ label: "Sums" });
    },
    ...{ field: "Expected answer", submit: "Add" },
  },
  "New experiment": {
    files: ["launching/launch-form"],
    given: givenLaunch,
    ...{ field: "Name", submit: "Launch" },
  },
  "Save as a template": {
    files: ["launching/save-template-button"],
    given: givenLaunch,
    open: dialog("Save as a template"),
    ...{ field: "Template name", submit: "Save" },
  },
  Decide: {
    files: ["compare/decision-button"],
    given: runSample,
    open: dialog("Decide"),
    ...{ field: "Note", submit: "Record" },
  },
  "Send cases": {
    files: ["compare/cases/send-cases"],
    given: runSample,
    open: dialog(/^Send \d+/),
    ...{ field: "Name", submit: "Send" },
  },
};

/** Editors that merge or queue their saves, with the start of the title of each test that holds them to the same. */
export const TESTED_APART = [
  {
    files: [
      "quick-fields",
      "row-input",
      "row-section",
      "rubric-editor",
      "save-snapshot",
      "settings-sheet",
    ].map((name) => `playground/${name}`),
    tests: { playground: ["a draft streams, stops, goes on, survives a reload and is shared"] },
  },
  {
    files: ["reviews/annotate/highlights/highlight-list", "reviews/open-questions"],
    tests: { highlights: ["a highlight stays on its characters", "a question and an option join"] },
  },
  {
    files: ["comments/comment-box", "comments/ask-reviewer"],
    tests: { "whole-loop": ["a reviewer who is asked about a case"] },
  },
  {
    files: ["themes/theme-edits", "evaluators/improve/improve-judge"],
    tests: { "improve-judge": ["notes become themes"] },
  },
  { files: ["production/list/views-menu"], tests: { traces: ["a team sends its first traces"] } },
  {
    files: ["send-dialog", "to-dataset", "to-review", "use-sample"].map((name) => `production/send/${name}`),
    tests: { sample: ["the sample is labelled"] },
  },
  {
    files: ["webhooks/webhook-form", "privacy/retention-form", "privacy/masks-form", "shell/delete-button"],
    tests: { upkeep: ["an admin adds a webhook, sets masks and retention, and deletes a dataset"] },
  },
  {
    files: ["launching/save-template-button"],
    tests: { launching: ["a template that is saved from an older copy"] },
  },
  {
    files: ["reviews/annotate/label-form", "reviews/annotate/field-input"],
    tests: {
      "label-outbox": ["a label from an older copy", "a settlement from an older copy"],
    },
  },
  {
    files: ["cell-input", "column-dialog", "paste-dialog", "save-bar", "turns-editor", "value-editor"].map(
      (name) => `datasets/editor/${name}`,
    ),
    tests: {
      "sheet-saving": ["a rename from an older copy"],
      "sheet-typing": ["text in a cell, in the side sheet and in the save bar outlasts"],
    },
  },
];

/** Dialogs in which nothing is typed. */
export const CONFIRMATIONS = [
  "evaluators/improve/propose-rubric",
  "themes/propose-button",
  "home/remove-sample",
  "scores/grade-dialog",
  "monitors/look-back-button",
  "launching/launch-summary",
  "people/credential-item",
  "people/member-row",
  "playground/run-on-all",
  "privacy/occurrences",
  "webhooks/webhook-item",
];

/** These keep nothing on purpose. */
export const WITH_PASSWORDS = [
  "people/join-form",
  "people/login-form",
  "people/password-forms",
  "people/setup-form",
  "privacy/find-person",
];

/** Their fields filter, try or show something, and send nothing that is stored. */
export const NOTHING_TO_SAVE = [
  "datasets/editor/filter-dialog",
  "evaluators/assertion-trial",
  "people/one-time-link",
  "production/filter/typed-fields",
  "privacy/masks-trial",
];
