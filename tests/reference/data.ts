// These tests check Assay against public data and independently computed figures, which are not in this repository.
import { readFileSync } from "node:fs";
import path from "node:path";

if (!process.env.REFERENCE_DATA)
  throw new Error("Set REFERENCE_DATA to the folder that holds data/ and inputs/.");

export const referencePath = (name) => path.resolve(process.env.REFERENCE_DATA, name);

export const referenceText = (name) => readFileSync(referencePath(name), "utf8");

export const referenceJson = (name) => JSON.parse(referenceText(name));

export const referenceRecords = (name) =>
  referenceText(name)
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
