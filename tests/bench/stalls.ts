import { range } from "../support/files";
import { HEAVY_FILES, HEAVY_TEMPLATES, launchWith } from "../support/heavy-inputs";
import { withInstallation } from "./installation";
import { whileOthersWait } from "./others-wait";

const rowsOf = (header, count, rowOf) => [header, ...range(count).map(rowOf)].join("\n");

/** Files at the limit on rows, each with the request that takes it. */
const FULL_FILES = [
  {
    request: "importCases",
    input: { name: "Full" },
    text: rowsOf("question,expected", 499_000, (n) => `Question ${n},Answer`),
  },
  { request: "uploadOutputs", input: {}, text: rowsOf("id,output", 499_000, (n) => `c${n},Answer ${n}`) },
  {
    request: "previewTraces",
    input: {},
    text: rowsOf("question,answer", 100_000, (n) => `Question ${n},Answer ${n}`),
  },
];

/** How long heavy inputs take, and the longest that someone else waits for a list meanwhile. */
export default async function stalls() {
  await withInstallation("embedded", async (served) => {
    const rows = [];
    const measure = async (input, work) => rows.push({ input, ...(await whileOthersWait(served, work)) });

    for (const { name, content } of HEAVY_FILES) {
      const file = new File([content()], name);
      await measure(name, () => served.request("importCases", { name }, file));
    }
    for (const { name, prompt } of HEAVY_TEMPLATES)
      await measure(name, () => launchWith(served, name, prompt));
    for (const { request, input, text } of FULL_FILES)
      await measure(request, () => served.request(request, input, new File([text], "full.csv")));
    console.table(rows);
  });
}
