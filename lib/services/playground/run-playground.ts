import { setMaxListeners } from "node:events";
import pLimit from "p-limit";
import { AppError, conflict, invalid } from "@/lib/core/errors";
import type { RunEvent } from "@/lib/core/playground/events";
import { runInput, type CellJob, type Setup } from "@/lib/core/playground/schema";
import { onceForKey } from "../request-key";
import { toResult } from "../to-result";
import { useCase, type Context } from "../use-case";
import { loadChosen } from "./evaluators";
import { readRow } from "./rows";
import { runCell, type Cell } from "./run-cell";
import { loadVariant } from "./variants";

const CELLS_AT_ONCE = 8;

/** Loads an item of the setup when it is first wanted. A refusal names the item. */
function loader<Item, Loaded>(field: string, items: Item[], load: (item: Item) => Promise<Loaded>) {
  const loaded = new Map<number, Promise<Loaded>>();

  async function loadAt(place: number): Promise<Loaded> {
    const item = items[place];
    if (item === undefined) throw invalid(`A job names one of the ${field} that is not there.`, "jobs");
    return load(item).catch((error: unknown) => {
      if (!(error instanceof AppError)) throw error;
      throw new AppError(error.code, error.message, [field, place, error.field ?? []].flat().join("."));
    });
  }
  return (place: number) =>
    loaded.get(place) ?? (loaded.set(place, loadAt(place)).get(place) as Promise<Loaded>);
}

function planCells(context: Context, setup: Setup, jobs: CellJob[]): Promise<Cell[]> {
  const agentAt = loader("variants", setup.variants, (variant) =>
    loadVariant(context, variant, setup.toolPolicy),
  );
  const evaluatorAt = loader("evaluators", setup.evaluators, (chosen) => loadChosen(context, chosen));
  const rowAt = loader("rows", setup.rows, async ({ source, followUps }) => ({
    item: (await readRow(context, source))?.item,
    followUps,
  }));

  return Promise.all(
    jobs.map(async ({ row, variant, kept, evaluators }) => {
      const { item, followUps } = await rowAt(row);
      return {
        item,
        followUps,
        kept,
        agent: kept.length > followUps.length ? undefined : await agentAt(variant),
        graders: await Promise.all(
          evaluators.map(async (place) => ({ place, evaluator: await evaluatorAt(place) })),
        ),
      };
    }),
  );
}

/** Nothing of a run is stored that could answer its request again, so a repeat is refused. */
async function claimKey(context: Context, key: string | undefined): Promise<void> {
  let isFirst = false;
  await onceForKey(
    context,
    "playground",
    key,
    {},
    (storeReply) => ((isFirst = true), storeReply(context.db, {})),
  );
  if (!isFirst)
    throw conflict("This run was sent twice, and was made only once. Run again for what is missing.");
}

/**
 * Refuses a setup that cannot run, and otherwise gives the function that runs it. That stores nothing but its calls,
 * and settles once those are recorded.
 */
export const runPlayground = useCase({
  permission: ["evaluation.execute", "agent.test", "evaluation.read"],
  input: runInput,
  async run({ jobs, requestKey, ...setup }, context) {
    const cells = await planCells(context, setup, jobs);
    await claimKey(context, requestKey);

    return async (stop: AbortSignal, emit: (event: RunEvent) => void): Promise<void> => {
      setMaxListeners(0, stop);
      const limit = pLimit(CELLS_AT_ONCE);
      async function run(cell: Cell, job: number) {
        if (stop.aborted) return;
        const result = await toResult(() => runCell(context, cell, stop, (event) => emit({ ...event, job })));
        if (!result.ok) emit({ job, type: "refused", message: result.error.message });
        emit({ job, type: "done" });
      }
      await Promise.all(cells.map((cell, job) => limit(run, cell, job)));
    };
  },
});
