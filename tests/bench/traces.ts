import { range } from "../support/files";
import { STORAGES, withInstallation } from "./installation";
import { milliseconds, percentiles } from "./measure";
import { hexOf, sendTraffic } from "./traffic";

/** Each has five spans. `TRACES=20000` measures a tenth. */
const TRACES = Number(process.env.TRACES ?? 200_000);

const TIMES = 5;

/** Each with how many rows it must give. */
const LISTS = {
  "the list": ["listTraces", {}, 50],
  "errors, 2% of traces": ["listTraces", { hasError: true }, 50],
  "an old version": ["listTraces", { version: "0.9" }, 3],
  "a rare tool": ["listTraces", { tool: "close_account" }, 3],
  "one user": ["listTraces", { userId: "user-7" }, 16],
  "one session": ["listTraces", { sessionId: "session-7" }, 4],
  "negative feedback": ["listTraces", { feedback: "negative" }, Math.min(50, Math.ceil(TRACES / 1000))],
  "search, most match": ["listTraces", { search: "refund" }, 50],
  "search, 3 match": ["listTraces", { search: "tequila" }, 3],
  "search, none match": ["listTraces", { search: "refund parcel xylophone" }, 0],
  sessions: ["listSessions", {}, 50],
  "sessions, search": ["listSessions", { search: "tequila" }, 1],
};

async function measure(installation) {
  const { request, page } = installation;
  console.log(
    `Stored ${TRACES} traces in ${Math.round((await milliseconds(() => sendTraffic(installation, TRACES))) / 1000)} s`,
  );

  const work = {
    "the page": () => page("/traces"),
    "a trace": () => request("getTrace", { traceId: hexOf(7) }),
    "a session's page": () => page("/traces/sessions/session-7"),
    "the versions on offer": () => request("listFieldValues", { field: "version" }),
    "counting all that match": () => request("countTraces", { filter: { environment: "production" } }),
  };
  for (const [label, [name, filter, count]] of Object.entries(LISTS)) {
    work[label] = async () => {
      const { rows } = await request(name, { filter });
      if (rows.length !== count) throw new Error(`${label} gave ${rows.length} rows, not ${count}.`);
    };
  }

  const table = {};
  for (const [label, run] of Object.entries(work)) {
    const times = [];
    for (const _ of range(TIMES)) times.push(await milliseconds(run));
    const { "p95 (ms)": _, ...figures } = percentiles(times);
    table[label] = figures;
  }
  console.table(table);
}

/** Times reading over HTTP, once the traces have been sent as an app sends them. */
export default async function traces() {
  for (const storage of STORAGES) {
    console.log(storage);
    await withInstallation(storage, measure);
  }
}
