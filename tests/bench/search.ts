import { range } from "../support/files";
import { STORAGES, withInstallation } from "./installation";
import { milliseconds, percentiles } from "./measure";
import { recordedPlan } from "./recorded-plan";

const CASES = 100_000;

/** Each with how many attempts it must find. */
const SEARCHES = { a99999: 1, answer: CASES };

async function measure(installation) {
  const { planOf, provider, launch, finished, request } = installation;
  const { datasetId } = await planOf(provider, { cases: CASES });
  const experimentId = await launch(await recordedPlan(installation, datasetId, CASES));
  await finished(experimentId, 500);

  const rows = {};
  for (const [search, count] of Object.entries(SEARCHES)) {
    async function find() {
      const { total } = await request("listAttempts", { experimentId, search });
      if (total !== count) throw new Error(`“${search}” found ${total}.`);
    }
    const times = [];
    for (const _ of range(20)) times.push(await milliseconds(find));
    rows[`${count} found`] = percentiles(times);
  }
  return rows;
}

/** A search of an experiment's short outputs, over HTTP. */
export default async function search() {
  for (const storage of STORAGES) {
    console.log(storage);
    console.table(await withInstallation(storage, measure));
  }
}
