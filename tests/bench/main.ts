// `npm run bench -- NAME…` runs the named benchmarks, and with no name all of them. Build first.
const BENCHMARKS = {
  "real-sized": () => import("./real-sized"),
  results: () => import("./results"),
  search: () => import("./search"),
  limits: () => import("./limits"),
  "false-winners": () => import("./false-winners"),
  "stop-early": () => import("./stop-early"),
  alerts: () => import("./alerts"),
  annotate: () => import("./annotate"),
  themes: () => import("./themes"),
  compare: () => import("./compare"),
  playground: () => import("./playground"),
  dataset: () => import("./dataset"),
  suite: () => import("./suite"),
  library: () => import("./library"),
  experiment: () => import("./experiment"),
  "under-load": () => import("./under-load"),
  stalls: () => import("./stalls"),
  crowds: () => import("./crowds"),
  features: () => import("./features"),
  ingest: () => import("./ingest"),
  workers: () => import("./workers"),
  traces: () => import("./traces"),
  scale: () => import("./scale"),
};

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(BENCHMARKS);
for (const name of names) {
  if (!Object.hasOwn(BENCHMARKS, name))
    throw new Error(`The benchmarks are: ${Object.keys(BENCHMARKS).join(", ")}`);
  console.log(`\n${name}`);
  await (await BENCHMARKS[name]()).default();
}
process.exit(0);
