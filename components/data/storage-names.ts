/**
 * The kinds of users' text that a browser keeps, and that an erasure must find. Each key in `localStorage` begins with
 * one of these, its author's id, and the id of its scenario, dataset or team, with a space between.
 */
export const STORED = {
  labelDrafts: "assay-draft",
  outbox: "assay-outbox",
  datasetEdits: "assay-edits",
  playgrounds: "assay-playground",
} as const;
