import { LosslessNumber } from "lossless-json";
import {
  isAlias,
  isCollection,
  isMap,
  isNode,
  isPair,
  isScalar,
  LineCounter,
  parseDocument,
  stringify,
  visit,
  type Scalar,
  type ScalarTag,
} from "yaml";
import { MAX_UNPACKED_BYTES } from "@/lib/core/dataset/import";
import { invalid, messageOf } from "@/lib/core/errors";
import {
  isJsonNumber,
  parseTypedJson,
  stringifyJson,
  tryParseTypedJson,
  type Json,
} from "@/lib/core/values/json";
import { withLineFeeds } from "@/lib/core/values/text";
import { tableOfDocument } from "./json-records";
import { onLine, type Table } from "./table";

export function readYaml(text: string): Table {
  const { value, texts, lineOf } = parseYaml(text);
  const table = tableOfDocument(value, texts);
  if (!Array.isArray(value)) return table;

  const rows = table.rows.map((row, index) => onLine(row, lineOf([index])));
  // If records share a line, only their numbers tell them apart.
  return new Set(rows.map(({ line }) => line)).size < rows.length ? table : { ...table, rows };
}

interface YamlDocument {
  value: Json;
  /** The same value with each scalar as the text that was typed, such as `True`. */
  texts: Json;
  lineOf(path: PropertyKey[]): number;
}

export function parseYaml(text: string): YamlDocument {
  const lineCounter = new LineCounter();
  // YAML counts a lone carriage return as a line end, and the parser does not.
  const document = parseDocument(withLineFeeds(text), {
    lineCounter,
    prettyErrors: false,
    merge: true,
    resolveKnownTags: false,
    stringKeys: true,
  });

  const [fault] = [...document.errors, ...document.warnings];
  if (fault)
    throw invalid(`Line ${lineCounter.linePos(fault.pos[0]).line} is not valid YAML: ${fault.message}.`);

  if (expandedSize(document.contents, new Map()) > MAX_UNPACKED_BYTES)
    throw invalid(
      "With its aliases written out, the YAML is larger than 64 MiB. Split it, or repeat less in each case.",
    );

  const scalars: Scalar[] = [];
  visit(document, { Scalar: (_, node) => void (typeof node.value !== "string" && scalars.push(node)) });

  function readWith(valueOf: (scalar: Scalar) => unknown): Json {
    for (const scalar of scalars) scalar.value = valueOf(scalar);
    try {
      // Go through JSON text, so that a circular value is refused here.
      return parseTypedJson(stringifyJson(document.toJS({ maxAliasCount: 100_000 }) ?? []));
    } catch (error) {
      throw invalid(`The file's YAML cannot be read: ${messageOf(error)}.`);
    }
  }
  const value = readWith(jsonOf);
  const texts = readWith(textOf);

  /** The line of the nearest existing part of the path. A field's line is its key's. */
  function lineOf(path: PropertyKey[]): number {
    const parent = document.getIn(path.slice(0, -1), true);
    const last = path.at(-1);
    const node = isMap(parent)
      ? parent.items.find(({ key }) => String(key) === String(last))?.key
      : document.getIn(path, true);
    if (isNode(node) && node.range) return lineCounter.linePos(node.range[0]).line;
    return path.length === 0 ? 1 : lineOf(path.slice(0, -1));
  }
  return { value, texts, lineOf };
}

/** About how many characters a node has once its aliases are written out. `anchors` collects the sizes of those so far. */
function expandedSize(node: unknown, anchors: Map<string, number>): number {
  if (isAlias(node)) return anchors.get(node.source) ?? 0;
  if (isPair(node)) return expandedSize(node.key, anchors) + expandedSize(node.value, anchors);
  if (!isScalar(node) && !isCollection(node)) return 0;

  let size = isScalar(node) ? (node.source?.length ?? 0) + 1 : 1;
  if (isCollection(node)) for (const item of node.items) size += expandedSize(item, anchors);
  if (node.anchor) anchors.set(node.anchor, size);
  return size;
}

/** Only what JSON would call a number becomes one. 007 and 0x1F stay as they were typed. */
function jsonOf({ value, source = "" }: Scalar): unknown {
  if (typeof value !== "number") return value;
  const number = tryParseTypedJson(source);
  return isJsonNumber(number) ? number : source;
}

/** The spellings of null. `NULL` and `Null` are left as text, since they may be an answer. */
const NOTHING = ["", "~", "null"];

function textOf({ value, source = "" }: Scalar): unknown {
  // The key `<<` is a symbol, which merges one map into another.
  return typeof value === "symbol" || NOTHING.includes(source) ? value : source;
}

const LONG_NUMBER: ScalarTag = {
  tag: "tag:yaml.org,2002:float",
  default: true,
  identify: (value) => value instanceof LosslessNumber,
  resolve: parseTypedJson,
  stringify: ({ value }) => String(value),
};

/** Every text is quoted on one line, which no YAML reader can take for anything else. */
export function writeYaml(value: unknown): string {
  return stringify(value, {
    customTags: (tags) => [LONG_NUMBER, ...tags],
    compat: "yaml-1.1",
    aliasDuplicateObjects: false,
    lineWidth: 0,
    defaultKeyType: "PLAIN",
    defaultStringType: "QUOTE_DOUBLE",
    doubleQuotedAsJSON: true,
  });
}
