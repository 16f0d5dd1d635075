import { range } from "../support/files";

/** Makes a review of every output that asks the judge's question, and imports a label for each. `step` runs each half. */
export async function labelledReview({ api, request }, { experimentId, evaluatorId, cases }, step) {
  const { name } = await api("GET", `/evaluation/evaluators/${evaluatorId}`);
  const source = { kind: "experiment", experimentId, sample: { by: "all" } };
  let reviewId;
  await step("console: make a review", async () => {
    reviewId = (
      await request("createReview", { name: "Review", source, questions: [{ name, type: "boolean" }] })
    ).id;
  });

  const lines = [`id,rater,${name}`, ...range(cases).map((n) => `c${n},Vendor,${n % 3 > 0}`)];
  const file = new File([lines.join("\n")], "labels.csv");
  await step("console: import labels", () => request("importLabels", { reviewId }, file));
  return reviewId;
}
