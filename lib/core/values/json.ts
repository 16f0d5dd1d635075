import { isSafeNumber, LosslessNumber, parse, stringify } from "lossless-json";
import { TypedNumber } from "./typed-number";

/** A number that a JavaScript number would round is kept as its digits, in a `LosslessNumber`. */
export type Json = null | boolean | number | string | LosslessNumber | Json[] | JsonObject;

export interface JsonObject {
  [key: string]: Json;
}

const parseNumber = (digits: string) => (isSafeNumber(digits) ? Number(digits) : new LosslessNumber(digits));

function parseTypedNumber(digits: string) {
  const number = parseNumber(digits);
  return String(number) === digits ? number : new TypedNumber(digits);
}

/** In valid JSON: a string, or else in its group a colon or a number. */
const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|(:|-?\d[\d.eE+-]*)/g;

function countKeys(value: unknown): number {
  if (typeof value !== "object" || value === null) return 0;
  const items = Object.values(value);
  let count = Array.isArray(value) ? 0 : items.length;
  for (const item of items) count += countKeys(item);
  return count;
}

/** What the built-in parser gives, unless that has changed a number or dropped a repeated key. */
function parseIfPlain(readNumber: typeof parseNumber, text: string): Json | undefined {
  const value = JSON.parse(text) as Json;
  if (typeof value === "string") return value;

  let keys = 0;
  for (const [, token] of text.matchAll(TOKEN)) {
    if (token === ":") keys++;
    else if (token && typeof readNumber(token) !== "number") return undefined;
  }
  return keys === countKeys(value) ? value : undefined;
}

/** The lossless parser builds each string a character at a time, and takes ten times as long. It also words the errors. */
function parseWith(readNumber: typeof parseNumber, text: string): Json {
  const plain = unlessInvalid((given) => parseIfPlain(readNumber, given), text);
  return plain === undefined ? (parse(text, null, readNumber) as Json) : plain;
}

/** Throws a `SyntaxError` that gives the position. */
export function parseJson(text: string): Json {
  return parseWith(parseNumber, text);
}

export function tryParseJson(text: string): Json | undefined {
  return unlessInvalid(parseJson, text);
}

/** For cases and whatever else people write: a number such as 3.10 keeps its spelling, in a `TypedNumber`. */
export function parseTypedJson(text: string): Json {
  return parseWith(parseTypedNumber, text);
}

export function tryParseTypedJson(text: string): Json | undefined {
  return unlessInvalid(parseTypedJson, text);
}

function unlessInvalid(read: (text: string) => Json | undefined, text: string): Json | undefined {
  try {
    return read(text);
  } catch {
    return undefined;
  }
}

/** Whether it holds no number that the built-in functions, which are many times as fast, would change or refuse. */
export function hasPlainNumbers(value: unknown): boolean {
  if (typeof value !== "object" || value === null) return typeof value !== "bigint";
  return !(value instanceof LosslessNumber) && Object.values(value).every(hasPlainNumbers);
}

/** What is left of a value once it is written as JSON and read again. */
export function copyAsJson(value: unknown): Json {
  if (typeof value === "string") return value;
  return hasPlainNumbers(value)
    ? JSON.parse(JSON.stringify(value) ?? "null")
    : parseJson(stringifyJson(value));
}

/** NUL and halves of surrogate pairs come out escaped, so the text is always safe to store. */
export function stringifyJson(value: unknown, indent?: number): string {
  return (hasPlainNumbers(value) ? JSON.stringify : stringify)(value, null, indent) ?? "null";
}

export function isJsonObject(value: unknown): value is JsonObject {
  return (
    typeof value === "object" && value !== null && !Array.isArray(value) && !(value instanceof LosslessNumber)
  );
}

export function isJsonNumber(value: unknown): value is number | LosslessNumber {
  return typeof value === "number" || value instanceof LosslessNumber;
}

/** A key's value, unless the object merely inherits the key, as it does `constructor`. */
export function own<T>(object: Record<string, T>, key: string): T | undefined {
  return Object.hasOwn(object, key) ? object[key] : undefined;
}

/** The same text for equal values, whatever the order of their keys and the spelling of their numbers. */
export function canonicalJson(value: Json): string {
  return sortedJson(value, (scalar) =>
    stringifyJson(scalar instanceof TypedNumber ? Number(scalar) : scalar),
  );
}

/** Like `canonicalJson`, but 3.10 differs from 3.1. */
export function canonicalTypedJson(value: Json): string {
  return sortedJson(value, stringifyJson);
}

function sortedJson(value: Json, write: (scalar: Json) => string): string {
  if (Array.isArray(value)) return `[${value.map((item) => sortedJson(item, write)).join(",")}]`;
  if (!isJsonObject(value)) return write(value);

  const entries = Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1));
  return `{${entries.map(([key, item]) => `${JSON.stringify(key)}:${sortedJson(item, write)}`).join(",")}}`;
}

/** The value itself, or all that its lists and objects hold, at any depth. */
export function scalarsIn(value: Json): Json[] {
  if (Array.isArray(value)) return value.flatMap(scalarsIn);
  return isJsonObject(value) ? Object.values(value).flatMap(scalarsIn) : [value];
}

/** Text as it is, anything else as JSON. */
export function asText(value: unknown, indent?: number): string {
  return typeof value === "string" ? value : stringifyJson(value, indent);
}

export function isDeeperThan(value: Json, levels: number): boolean {
  if (!Array.isArray(value) && !isJsonObject(value)) return false;
  return levels === 0 || Object.values(value).some((item) => isDeeperThan(item, levels - 1));
}

/** The value with each of its texts changed, at any depth. Keys stay, unless `changeKey` is given. */
export function mapStrings(
  value: Json,
  change: (text: string) => string,
  changeKey = (key: string) => key,
): Json {
  if (typeof value === "string") return change(value);
  if (Array.isArray(value)) return value.map((item) => mapStrings(item, change, changeKey));
  if (!isJsonObject(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [changeKey(key), mapStrings(item, change, changeKey)]),
  );
}

/** Whether a text begins as a JSON object or list does. */
export const looksLikeDocument = (text: string) => /^\s*[[{]/.test(text);

/** Reads only an object or a list, so that a text such as `3.10` stays as it was written. */
export const tryParseDocument = (text: string) => (looksLikeDocument(text) ? tryParseJson(text) : undefined);
