import fc from "fast-check";
import Papa from "papaparse";
import { describe, expect, test } from "vitest";
import { parseJson, stringifyJson } from "@/lib/core/values/json";
import { caseHash } from "@/lib/files/content-hash";
import { guard } from "@/lib/files/formula-guard";
import { readTable } from "@/lib/files/read-table";
import { recordedFromTable } from "@/lib/files/recorded";
import { casesIn, fileOf, jsonLines } from "../support/files";
import { SEEDED } from "../support/random";

const read = (name, text, mapping) => casesIn(fileOf(name, text), mapping);

const RECORDS = [
  { id: "01", question: "Tea, or coffee?", expected: "0070" },
  { id: "02", question: 'Say "é"; twice\nplease', expected: "=A1" },
];
const CASES = RECORDS.map(({ id, question, expected }) => ({
  id,
  input: { question },
  expected,
  metadata: {},
  spec: {},
}));
const csv = (delimiter = ",", newline = "\n") => Papa.unparse(RECORDS, { delimiter, newline });

describe("the same table reads the same", () => {
  test.each([
    ["a.csv", "plain", csv()],
    ["A.CSV", "a byte order mark and Windows line ends", `\ufeff${csv().replaceAll("\n", "\r\n")}\r\n`],
    ["a.csv", "old Mac line ends", csv().replaceAll("\n", "\r")],
    ["a.csv", "semicolons", csv(";")],
    ["a.csv", "Excel's separator line", `sep=;\n${csv(";")}`],
    [
      "a.csv",
      "a space after each comma",
      'id, question, expected\n01,"Tea, or coffee?", 0070\n02, "Say ""é""; twice\nplease", =A1',
    ],
    ["a.csv", "a code fence", `\`\`\`csv\n${csv()}\n\`\`\`\n`],
    ["a.csv", "pipes", csv("|")],
    ["a.tsv", "tabs", csv("\t")],
    ["a.csv", "a title and blank rows", `Drinks,,\n,,\n${csv()}\n\n,,\n`],
    ["a.csv", "a title with a comma over semicolons", `Drinks, hot and cold\n${csv(";")}`],
    ["a.csv", "two cells of title", `Exported,Monday,\n${csv()}`],
    [
      "a.csv",
      "empty columns",
      Papa.unparse(
        [Object.keys(RECORDS[0]), ...RECORDS.map(Object.values)].map((row) => ["", ...row, "", ""]),
      ),
    ],
    ["a.csv", "other spellings", csv().replace("id,question,expected", " ID , question ,Expected-Output")],
    ["a.json", "a list", JSON.stringify(RECORDS, null, 2)],
    ["a.json", "a list inside an object", JSON.stringify({ version: 1, data: RECORDS })],
    ["a.json", "lines", jsonLines(RECORDS)],
    ["a.jsonl", "lines with blanks", `\ufeff\r\n${jsonLines(RECORDS).replace("\n", "\r\n\r\n")}\r\n`],
    ["a.jsonl", "cases in their own form", jsonLines(CASES)],
    [
      "a.yml",
      "values as people type them",
      '# Drinks\r\n- id: 01\r\n  question: Tea, or coffee?\r\n  expected: 0070\r\n- id: 02\r\n  question: |-\r\n    Say "é"; twice\r\n    please\r\n  expected: =A1\r\n',
    ],
    ["a.yaml", "old Mac line ends", RECORDS.map((record) => `- ${JSON.stringify(record)}`).join("\r")],
    ["a.yaml", "a list inside an object", `---\ncases: ${JSON.stringify(RECORDS)}`],
  ])("%s with %s", async (name, _, text) => {
    expect(await read(name, text)).toEqual(CASES);
  });

  test("any text survives CSV, whatever the separator", async () => {
    const text = fc.string({ unit: fc.constantFrom(..."ab ,;|\t\"'\n=é語👍0") });
    const rows = fc.array(fc.record({ question: text, expected: text }), { minLength: 1, maxLength: 8 });
    await fc.assert(
      fc.asyncProperty(rows, fc.constantFrom(",", ";", "\t", "|"), async (records, delimiter) => {
        const cases = await read(
          "a.csv",
          Papa.unparse(
            records.map(({ question, expected }, id) => ({
              id,
              question: guard(question),
              expected: guard(expected),
            })),
            { delimiter },
          ),
        );
        expect(cases.map(({ input, expected }) => ({ ...input, expected }))).toEqual(records);
      }),
      SEEDED,
    );
  });

  test("any JSON value survives reading and storing", async () => {
    await fc.assert(
      fc.asyncProperty(fc.jsonValue({ maxDepth: 3, stringUnit: "binary" }), async (value) => {
        const [{ expected }] = await read("a.jsonl", JSON.stringify({ question: "q", expected: value }));
        expect(JSON.stringify(JSON.parse(stringifyJson(parseJson(stringifyJson(expected)))))).toBe(
          JSON.stringify(value),
        );
      }),
      SEEDED,
    );
  });
});

describe("values", () => {
  test("0, false, null and the empty text are expectations, and a missing one is not", async () => {
    const cases = await read(
      "a.jsonl",
      jsonLines([0, false, null, "", undefined].map((expected, id) => ({ id, question: "q", expected }))),
    );
    expect(cases.map(({ expected }) => expected)).toEqual([0, false, null, "", undefined]);
    expect(new Set(cases.map(caseHash)).size).toBe(5);
  });

  test("long numbers keep every digit", async () => {
    const [item] = await read(
      "a.jsonl",
      '{"id": 12345678901234567891, "account": 98765432109876543211, "rate": 0.12345678901234567891}',
    );
    expect(item.id).toBe("12345678901234567891");
    expect(stringifyJson(item.input)).toBe('{"account":98765432109876543211,"rate":0.12345678901234567891}');
  });

  test("one column keeps the commas in its sentences", async () => {
    expect(
      (await read("a.csv", "question\nTea, or coffee?\nHot, or cold?")).map(({ input }) => input.question),
    ).toEqual(["Tea, or coffee?", "Hot, or cold?"]);
    expect(await read("a.csv", "Frage\nWas?\nTee, oder Kaffee?\nWo?")).toHaveLength(3);
  });

  test.each([
    "text,intent,lang\nhello,greeting,en\napa kabar?,question,id\nbye,other,en",
    "Sentence\nHello\nanswer\nBye",
  ])("a case that holds a column's name is not the header of %j", async (text) => {
    expect(await read("a.csv", text)).toHaveLength(3);
  });

  test("a column may be called __proto__", async () => {
    expect(stringifyJson((await read("a.csv", "__proto__,constructor\na,b"))[0].input)).toBe(
      '{"__proto__":"a","constructor":"b"}',
    );
  });

  test("without an id, the order of rows and columns changes no id", async () => {
    const ids = async (text) => (await read("a.csv", text)).map(({ id }) => id);
    expect(await ids("a,b\n1,2\n3,4")).toEqual((await ids("b,a\n4,3\n2,1")).toReversed());
  });

  test("metadata is no part of a case's hash", () => {
    expect(caseHash({ ...CASES[0], metadata: { commit: "abc" } })).toBe(caseHash(CASES[0]));
    expect(caseHash({ ...CASES[0], spec: { skipJudge: true } })).not.toBe(caseHash(CASES[0]));
  });
});

describe("the mapping", () => {
  test("the first name for the expected answer wins, and the others never reach the agent", async () => {
    expect((await read("a.csv", "answer,Ground Truth,tags,Max Turns,q\na,g,t,3,x"))[0]).toMatchObject({
      input: { q: "x" },
      expected: "g",
      metadata: { answer: "a", tags: "t" },
      spec: { maxTurns: "3" },
    });
  });

  test("a chosen role overrides the name", async () => {
    const mapping = [
      ["key", "id"],
      ["gold", "expected"],
      ["note", "ignore"],
    ];
    expect(await read("a.csv", "key,id,q,gold,answer,note\nk,1,x,g,a,n", mapping)).toEqual([
      { id: "k", input: { q: "x" }, expected: "g", metadata: { id: "1", answer: "a" }, spec: {} },
    ]);
  });
});

test.each([
  ["a.csv", 'id,question\n1,"two\nlines"\n2,tea, or coffee', /Line 4 has 3 cells/],
  ["a.csv", 'id,question\n1,fine\n2,"never closed\n3,lost', /Line 3 has a quotation mark/],
  ["a.csv", "id,question\n1,two\nlines", /Line 3 has 1 cell/],
  ["a.csv", "id,note,note\n1,a,b", /“note” twice/],
  ["a.csv", "id,,question\n1,x,q", /Column 2 has a value on line 2 but no name/],
  ["a.csv", "id,question\nx7,a\nx7,b", /“x7” is on both line 2 and line 3/],
  ["a.csv", "id,question\n", /no cases/],
  ["a.csv", "", /no cases/],
  ["a.csv", "id,expected\n1,a", /No column is an input/],
  ["a.csv", new Uint8Array([113, 10, 233, 116, 233]), /not UTF-8/],
  ["a.csv", new Uint8Array(16 * 2 ** 20 + 1), /larger than 16 MiB/],
  ["a.pdf", "id,question", /not a CSV/],
  ["a.jsonl", '{"q": 1}\n\n{"q": ', /Line 3 is not valid JSON/],
  ["a.jsonl", '{"q": 1, "q": 2}', /Line 1 .*Duplicate key 'q'/],
  ["a.jsonl", '{"q": 1}\n"text"', /Line 2 is not an object/],
  ["a.jsonl", '{"id": "a\\u0000", "q": 1}', /id on line 1/],
  ["a.jsonl", `{"q": ${"[".repeat(100)}${"]".repeat(100)}}`, /nested more than 64/],
  ["a.jsonl", `{"q": ${"[".repeat(100_000)}`, /nested more than 64/],
  ["a.json", '[\n{"q": 1},\n{"q": 2,}\n]', /Line 3 is not valid JSON/],
  ["a.yaml", "- q: 1\n- q: 2\n  q: 3", /Line 3 is not valid YAML/],
  ["a.yaml", "- q: 1\n---\n- q: 2", /Line 2 is not valid YAML/],
  ["a.yaml", "- &a { q: *a }", /cannot be read/],
  ["a.yaml", `- q: ${"[".repeat(100)}${"]".repeat(100)}`, /nested more than 64/],
  ["a.json", '{"train": [{"q": 1}], "test": [{"q": 2}]}', /several lists: “train” and “test”/],
])("refusal %#, of %s, names its cause", async (name, text, cause) => {
  await expect(read(name, text)).rejects.toThrow(cause);
});

describe("a file of outputs", () => {
  const recorded = async (name, text) => recordedFromTable(await readTable(fileOf(name, text)));

  test("offers each column that could be a score, and says why not the others", async () => {
    const { rows, scoreColumns, notes } = await recorded(
      "a.csv",
      "ID,Output,ok,stars,cost,remark\na,,TRUE,4,0.5,fine\nb,x,no,,1,2",
    );
    expect(rows.map(({ recording }) => recording)).toEqual([
      { output: "", scores: { ok: 1, stars: 4, cost: 0.5 } },
      { output: "x", scores: { ok: 0, cost: 1 } },
    ]);
    expect(scoreColumns.map(({ name, types }) => `${name} ${types[0]}`)).toEqual([
      "ok boolean",
      "stars integer",
      "cost decimal",
    ]);
    expect(notes).toEqual([expect.stringContaining("“fine” on line 2")]);
  });

  test.each([
    ["id,text\na,x", /needs the columns “id” and “output”/],
    ["id,output\na,x\na,y", /“a” is on both line 2 and line 3/],
    ["id,output,repetition\na,x,0", /repetition on line 2 is “0”/],
    ["id,output\n,x", /line 2 has no id/],
    ["id,output,tool_calls\na,x,search", /tool calls on line 2/],
  ])("%j is refused", async (text, cause) => {
    await expect(recorded("a.csv", text)).rejects.toThrow(cause);
  });
});
