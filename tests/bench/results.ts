import { STORAGES, withInstallation } from "./installation";
import { peakMiB, seconds } from "./measure";
import { forkRetrievalApp, REAL_SIZED } from "./retrieval-app";
import { retrievalPlan, retrievalSuite } from "./retrieval-work";

const SIZES = process.env.CASES ? [Number(process.env.CASES)] : [REAL_SIZED.cases, 10 * REAL_SIZED.cases];

async function drain(response) {
  if (!response.ok) throw new Error(`${response.url}: ${response.status}`);
  await response.body.pipeTo(new WritableStream());
}

async function measure(installation, app, suite, cases) {
  const { api, request, launch, finished, url, token, pid } = installation;
  const plan = await retrievalPlan(installation, app, { ...REAL_SIZED, cases });
  const { evaluatorId } = await api("POST", "/evaluation/evaluators/setup", {
    ...{ requestKey: "refund", definition: { name: "Refund", type: "boolean" } },
    config: { kind: "assertion", check: "contains", value: "refund" },
  });
  let experimentId;
  const path = () => `/evaluation/experiments/${experimentId}`;
  const download = (format) => installation.download("exportResults", { experimentId, format });

  const steps = {
    run: async () => finished((experimentId = await launch(plan)), 200),
    async "grade again"() {
      await api("POST", `${path()}/passes`, { evaluatorId, requestKey: "again" });
      await finished(experimentId);
    },
    "the API's export": async () =>
      drain(
        await fetch(`${url}/management/v1${path()}/export`, {
          headers: { authorization: `Bearer ${token}` },
        }),
      ),
    "export as JSON": () => download("json"),
    "export as CSV": () => download("csv"),
    "export as Excel": () => download("xlsx"),
    upload: () => suite.upload(installation),
  };
  const rows = {};
  for (const [name, step] of Object.entries(steps)) {
    const time = await seconds(step);
    rows[name] = {
      "time (s)": time,
      "a second": Math.round(cases / time),
      "peak so far (MiB)": peakMiB(pid),
    };
  }
  for (const search of ["no such words", "refund"])
    rows[`a search for “${search}”`] = {
      "time (s)": await seconds(() => request("listAttempts", { experimentId, search })),
    };
  return rows;
}

/** What is done with real-sized attempts once they are made. `CASES=N` measures only that many. */
export default async function results() {
  const app = await forkRetrievalApp();
  for (const cases of SIZES) {
    const suite = retrievalSuite(app, { ...REAL_SIZED, cases });
    await suite.run();
    for (const storage of STORAGES) {
      console.log(`${cases} attempts, ${storage}`);
      console.table(
        await withInstallation(storage, (installation) => measure(installation, app, suite, cases)),
      );
    }
    suite.remove();
  }
  app.close();
}
