import { range } from "../support/files";
import { STORAGES, withInstallation } from "./installation";
import { labelledReview } from "./labelled-review";
import { milliseconds, peakMiB, percentiles } from "./measure";
import { whileOthersWait } from "./others-wait";
import { forkRetrievalApp } from "./retrieval-app";
import { retrievalPlan } from "./retrieval-work";

const [LABELS, POLLERS, HUGE_REPLIES] = [10_500, 50, 16];

/** A judged experiment in which every output has a label. */
async function givenLabelled(installation, app, step) {
  const { launch, finished } = installation;
  const plan = await retrievalPlan(installation, app, { cases: LABELS, concurrency: 32 });
  const experimentId = await launch(plan);
  await finished(experimentId, 500);

  const [evaluatorId] = plan.evaluatorIds;
  await labelledReview(installation, { experimentId, evaluatorId, cases: LABELS }, step);
  return { experimentId, evaluatorId };
}

async function measure(installation) {
  const { api, page, launch, finished, pid } = installation;
  const app = await forkRetrievalApp();
  const rows = {};
  async function step(name, work) {
    rows[name] = { ...(await whileOthersWait(installation, work)), "peak so far (MiB)": peakMiB(pid) };
  }
  const { experimentId, evaluatorId } = await givenLabelled(installation, app, step);

  const polls = [];
  async function poll() {
    for (const _ of range(10))
      polls.push(await milliseconds(() => api("GET", `/evaluation/experiments/${experimentId}/summary`)));
  }
  const huge = await retrievalPlan(
    installation,
    { url: `${app.url}/huge` },
    { cases: HUGE_REPLIES, concurrency: HUGE_REPLIES },
  );
  const work = {
    [`${POLLERS} clients poll a summary`]: () => Promise.all(range(POLLERS).map(poll)),
    "the calibration page": () => page(`/evaluators/${evaluatorId}/calibration`),
    [`${HUGE_REPLIES} replies of 31 MiB`]: async () =>
      finished(await launch({ ...huge, evaluatorIds: installation.evaluatorIds })),
  };
  for (const [name, task] of Object.entries(work)) await step(name, task);
  app.close();
  console.table(rows);
  console.table({ "a poll": percentiles(polls) });
}

/** Many requests at once, and the largest replies, while someone else keeps asking for a list. */
export default async function crowds() {
  for (const storage of STORAGES) {
    console.log(storage);
    await withInstallation(storage, measure);
  }
}
