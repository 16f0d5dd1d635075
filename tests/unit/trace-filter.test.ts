import fc from "fast-check";
import { expect, test } from "vitest";
import { describeFilter } from "@/lib/core/production/describe-filter";
import { filterFromQuery, filterToQuery, timeRangeOf } from "@/lib/core/production/filter";
import { parseScoreConditions, writeScoreConditions } from "@/lib/core/production/score-condition";
import { searchTerms } from "@/lib/core/production/search";
import { historyOf, saidSince } from "@/lib/core/production/session";
import { consolePaths, textOfSegment } from "@/lib/core/web/paths";
import { SEEDED } from "../support/random";

const SERIES = "0194c3a0-0000-7000-8000-000000000001";

const read = (query) => filterFromQuery(new URLSearchParams(query), ["show"]);

const anyText = fc.string({ unit: "grapheme", minLength: 1, maxLength: 12 });

test("a filter comes back from its address as it was", () => {
  const filter = fc.record(
    {
      search: anyText,
      userId: fc.oneof(anyText, fc.constantFrom("007", "true", " a ", "a&b=c+d")),
      hasError: fc.boolean(),
      minCostUsd: fc.double({ min: 0, max: 5, noNaN: true }),
      maxLatencyMs: fc.nat(),
      from: fc.constantFrom("2027-01-31", "2027-01-31T09:00:00+05:30"),
    },
    { requiredKeys: [] },
  );
  fc.assert(
    fc.property(filter, (given) => void expect(read(filterToQuery(given))).toEqual({ ...given })),
    SEEDED,
  );
});

test.each([
  ["user=ada", "user"],
  ["__proto__=x", "__proto__"],
  ["service=a&service=b", "service"],
  ["sessionId=", "sessionId"],
  ["hasError=yes", "hasError"],
  ["minLatencyMs=", "minLatencyMs"],
  ["minLatencyMs=2s", "minLatencyMs"],
  ["minLatencyMs=9&maxLatencyMs=8", "maxLatencyMs"],
  ["minCostUsd=Infinity", "minCostUsd"],
  ["last=week", "last"],
  ["from=yesterday", "from"],
  ["from=2027-02-30", "from"],
  ["from=2027-01-02T10:00", "from"],
  ["from=2027-01-03&to=2027-01-02", "to"],
  ["feedback=bad", "feedback"],
  ["score=Helpful:fail", "score"],
  [`score=${SERIES}:failed`, "score"],
  [`score=${SERIES}:..`, "score"],
  [`score=${SERIES}:5..1`, "score"],
  [`score=${SERIES}:pass,`, "score"],
])("the address %s is refused", (query, field) => {
  expect(() => read(query)).toThrow(expect.objectContaining({ field }));
});

test("conditions on scores come back as they were, whatever a choice is called", () => {
  const choice = fc.oneof(anyText, fc.constantFrom("a,b", "100%", "%2C", "pass", "1..2", "a:b"));
  fc.assert(
    fc.property(choice, (choice) => {
      const conditions = [
        { seriesId: SERIES, is: "choice", choice },
        { seriesId: SERIES, is: "range", min: -1e-7 },
        { seriesId: SERIES, is: "errored" },
      ];
      const { score } = read(filterToQuery({ score: writeScoreConditions(conditions) }));
      expect(parseScoreConditions(score)).toEqual(conditions);
    }),
    SEEDED,
  );
});

test("a date takes in its whole day, and a relative range counts back from now", () => {
  const day = Date.UTC(2027, 0, 31);
  expect(timeRangeOf({ from: "2027-01-31", to: "2027-01-31" })).toEqual({ from: day, to: day + 86_400_000 });
  expect(timeRangeOf({ last: "15m", from: "2020-01-01" }, day)).toEqual({ from: day - 900_000 });
});

test("a search is its words and quoted phrases, in any case", () => {
  expect(searchTerms(' Refund  "Gift Card" 5" refund ΟΔΟΣ')).toEqual(["refund", "gift card", '5"', "οδοσ"]);
  expect(searchTerms("  ")).toEqual([]);
});

test("a filter reads as words", () => {
  const query = `show=x&last=1h&version=2.0&hasError=false&minLatencyMs=1500&score=${SERIES}:2..4`;
  expect(describeFilter(read(query), { [SERIES]: "Tone (v1)" })).toBe(
    "Last hour · Version is “2.0” · Has no error · Latency is at least 1.5 s · Tone (v1) is from 2 to 4",
  );
  expect(describeFilter({})).toBe("All traces");
});

test("any text can be a session's id in an address", () => {
  const id = fc.oneof(
    anyText,
    fc.constantFrom(".", "..", "a/b", "50%", "~2F", "%2F", "a?b#c", "x.rsc", "\\"),
  );
  fc.assert(
    fc.property(id, (id) => {
      const { pathname } = new URL(consolePaths("acme").session(id), "http://assay.test");
      expect(pathname).toMatch(/^\/acme\/evaluate\/traces\/sessions\/[^/%.]+$/);
      expect(textOfSegment(pathname.split("/").at(-1))).toBe(id);
    }),
    SEEDED,
  );
  expect(textOfSegment("ada%40example.com")).toBe("ada@example.com");
  expect(textOfSegment("~ZZ%E0")).toBe("~ZZ%E0");
});

test("of a trace's history, a session shows only what followed the previous trace", () => {
  const turns = ["Hi", "Hello", "Lost", "Reply", "Now"].map((content, n) => ({
    role: n % 2 ? "assistant" : "user",
    content,
  }));
  const history = historyOf({ question: "Now", turns });
  const since = (question) => saidSince(history, question)?.map(({ text }) => text);

  expect([since("Lost"), since("Hi"), since("Other")]).toEqual([[], ["Lost", "Reply"], undefined]);
  expect(historyOf({ question: "Now" })).toEqual([]);
});
