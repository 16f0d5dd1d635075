import { range } from "../support/files";
import { STORAGES, withInstallation } from "./installation";
import { medians, ratio, seconds } from "./measure";
import { bareRetrievalClient, forkRetrievalApp, REAL_SIZED } from "./retrieval-app";
import { retrievalPlan, retrievalSuite } from "./retrieval-work";

const RUNS = 3;

const { concurrency } = REAL_SIZED;

/** The median of several runs of `work`, each beside the bare client. */
async function timed(app, name, work, prepare = () => {}) {
  const runs = [];
  for (const _ of range(RUNS)) {
    prepare();
    const bare = await seconds(() => bareRetrievalClient(app.url, REAL_SIZED));
    const time = await seconds(work);
    runs.push({ "bare fetch (s)": bare, "Assay (s)": time, ratio: ratio(time, bare) });
  }
  return { name, ...medians(runs), "each ratio": runs.map((run) => run.ratio).join(" ") };
}

async function inSuite(app) {
  const suite = retrievalSuite(app, REAL_SIZED);
  return timed(app, "assay run", suite.run, suite.clear).finally(suite.remove);
}

function onServer(app, storage) {
  return withInstallation(storage, async (installation) => {
    const { launch, finished } = installation;
    const plan = await retrievalPlan(installation, app, REAL_SIZED);
    return timed(app, storage, async () => finished(await launch(plan), 200));
  });
}

/** A retrieval app with a judge, in a suite and on the server, beside a client that only makes the calls. */
export default async function realSized() {
  const app = await forkRetrievalApp();
  await bareRetrievalClient(app.url, { cases: 10 * concurrency, concurrency });
  const rows = [await inSuite(app)];
  for (const storage of STORAGES) rows.push(await onServer(app, storage));
  app.close();
  console.table(rows);
}
