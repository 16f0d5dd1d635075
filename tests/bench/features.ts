import { rmSync } from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { scratchFolder } from "../support/process";
import { command } from "./command";
import { STORAGES, withInstallation } from "./installation";
import { labelledReview } from "./labelled-review";
import { whileOthersWait } from "./others-wait";
import { forkRetrievalApp } from "./retrieval-app";
import { retrievalPlan, retrievalSuite } from "./retrieval-work";
import { hexOf, sendTraffic } from "./traffic";

/** How many cases, attempts in each of two experiments, labels and traces the team has. */
const SIZES = [1000, 10_000];

/** Each feature once, in an order in which each finds what it needs. */
async function useFeatures(installation, app, size, step) {
  const { api, request, page, download, launch, finished, evaluatorIds, env, dataDir } = installation;
  const plan = await retrievalPlan(installation, app, { cases: size, concurrency: 32 });
  const { datasetId, subject } = plan;
  const [evaluatorId] = plan.evaluatorIds;
  const [baseline, candidate] = [await launch(plan), await launch(plan)];
  for (const id of [baseline, candidate]) await finished(id, 500);
  await sendTraffic(installation, size);

  // This comes before the agent has a publish gate, which an app that declares no version cannot pass.
  const asJob = { env: { ASSAY_URL: installation.url, ASSAY_TOKEN: installation.token } };
  const job = ["--dataset", datasetId, "--agent", subject.agentId, "--baseline", baseline];
  await step("assay ci", () => command(["ci", ...job, "--concurrency", "32"], asJob));

  const reviewId = await labelledReview(
    installation,
    { experimentId: candidate, evaluatorId, cases: size },
    step,
  );

  const traces = { filter: {} };
  const { id: monitorId } = await api("POST", "/monitors", {
    name: "Live",
    evaluatorIds: [evaluatorIds[1]],
  });
  const { id: ofTraces } = await api("POST", "/evaluation/datasets", { name: "Of traces" });
  const [agent, experiment] = [`/agents/${subject.agentId}`, `/evaluation/experiments/${candidate}`];
  await api("PUT", `${agent}/gate`, { datasetId, series: { sourceKind: "judge", evaluatorId }, floor: 0.5 });
  await step("API: look back", () => api("POST", `/monitors/${monitorId}/look-back`, { last: "30d" }));
  await step("API: traces to a dataset", () =>
    api("POST", `/evaluation/datasets/${ofTraces}/traces`, { traces }),
  );

  const compare = `/experiments/${candidate}/compare?baseline=${baseline}`;
  const pages = {
    Home: "",
    ...Object.fromEntries(
      ["experiments", "datasets", "agents", "evaluators", "reviews", "monitors", "themes", "traces"].map(
        (list) => [list, `/${list}`],
      ),
    ),
    ...{ usage: "/usage", audit: "/audit", privacy: "/privacy", playground: "/playground" },
    ...{ launch: "/experiments/new", "an experiment": `/experiments/${candidate}`, "a comparison": compare },
    ...Object.fromEntries(
      ["groups", "scores", "setup"].map((view) => [`its ${view}`, `${compare}&view=${view}`]),
    ),
    ...{ "a dataset": `/datasets/${datasetId}`, "its versions": `/datasets/${datasetId}/versions` },
    ...{ "an agent": agent, "its release": `${agent}/release?snapshot=${subject.snapshotId}` },
    ...{ "a review": `/reviews/${reviewId}`, "its scenarios": `/reviews/${reviewId}/scenarios` },
    "its disagreements": `/reviews/${reviewId}/disagreements`,
    ...{
      "a judge": `/evaluators/${evaluatorId}`,
      "its calibration": `/evaluators/${evaluatorId}/calibration`,
    },
    ...{ "a monitor": `/monitors/${monitorId}`, "a trace": `/traces/${hexOf(7)}` },
  };
  for (const [title, address] of Object.entries(pages)) await step(`page: ${title}`, () => page(address));

  const reads = {
    "a summary": `${experiment}/summary`,
    "a comparison": `${experiment}/compare?baseline=${baseline}`,
    evidence: `${experiment}/evidence`,
    "a page of attempts": `${experiment}/items`,
    "a release": `${agent}/snapshots/${subject.snapshotId}/release`,
    "a review": `/evaluation/reviews/${reviewId}`,
    sessions: "/sessions",
  };
  for (const [title, address] of Object.entries(reads))
    await step(`API: ${title}`, () => api("GET", address));

  const compared = { baselineId: baseline, candidateIds: [candidate] };
  await step("console: price a launch", () =>
    request("checkLaunch", { datasetId, snapshotIds: [subject.snapshotId], evaluatorIds: [evaluatorId] }),
  );
  await step("console: search a comparison", () =>
    request("listComparedCases", { ...compared, search: "refund policy" }),
  );
  await step("console: export a comparison", () =>
    download("exportComparison", { ...compared, format: "csv" }),
  );
  await step("console: export labels", () => download("exportLabels", { reviewId, format: "csv" }));
  await step("console: export a dataset", () =>
    download("exportDataset", { datasetId: ofTraces, format: "csv" }),
  );

  const suite = retrievalSuite(app, { cases: size, concurrency: 32 });
  for (const [name, kind] of Object.entries({ app: "http", local: "openai" }))
    await api("POST", "/connections", { name, kind, baseUrl: app.url });
  await step("assay push", () => suite.push(asJob.env));
  suite.remove();

  const file = path.join(scratchFolder(), "assay.backup");
  await step("assay backup", () => command(["backup", file, "--with-secret", "--data", dataDir], { env }));
  await step("assay restore", () =>
    command(["restore", file, "--data", path.join(path.dirname(file), "data")]),
  );
  rmSync(path.dirname(file), { recursive: true });

  for (const [title, subject] of [
    ["a user", { userId: "user-7" }],
    ["a text", { text: "Tequila" }],
  ])
    await step(`API: erase ${title}`, async () => {
      const { id } = await api("POST", "/erasures", subject);
      while ((await api("GET", `/erasures/${id}`)).status === "running") await sleep(100);
    });
  await step("API: delete an experiment", async () => {
    const { name } = await api("GET", `/evaluation/experiments/${baseline}/deletion`);
    await api("DELETE", `/evaluation/experiments/${baseline}?${new URLSearchParams({ name })}`);
  });
}

/** The features that have no benchmark of their own, each at its first use, at a usual size and at ten times it. */
export default async function features() {
  const app = await forkRetrievalApp();
  for (const storage of STORAGES) {
    const rows = {};
    for (const size of SIZES)
      await withInstallation(storage, (installation) =>
        useFeatures(installation, app, size, async (title, work) => {
          const { outcome, ...times } = await whileOthersWait(installation, work);
          if (outcome !== "done") throw new Error(`${title}: ${outcome}`);
          rows[title] = {
            ...rows[title],
            [`${size} (s)`]: times["takes (s)"],
            "others wait (ms)": times["others wait (ms)"],
          };
        }),
      );
    console.log(storage);
    console.table(rows);
  }
  app.close();
}
