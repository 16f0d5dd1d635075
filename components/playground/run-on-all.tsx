import { FlaskConical } from "lucide-react";
import { useRouter } from "next/navigation";
import type { RequestInput, RequestOutput } from "@/lib/actions/requests";
import type { DatasetChoice } from "@/lib/actions/views";
import { invalid } from "@/lib/core/errors";
import { formatCount, plural } from "@/lib/core/values/text";
import { useOnce } from "../data/use-once";
import { useRequest } from "../data/use-request";
import { useRequestKey } from "../data/use-request-key";
import { usePaths } from "../shell/viewer";
import { Button } from "../ui/button";
import { Select } from "../ui/inputs";
import { PromptDialog } from "../ui/prompt-dialog";
import type { Change, Draft, Variant } from "./draft";
import { setupOf } from "./plan-run";

/** `bases` has the snapshot of each variant that was `sent`. The variant may have been edited again since. */
function withBase(
  variant: Variant,
  sent: Variant[],
  bases: RequestOutput<"launchPlayground">["bases"],
): Variant {
  const index = sent.findIndex(({ key }) => key === variant.key);
  const saved = bases[index];
  const values = sent[index]?.values;
  if (!saved || !values) return variant;
  const { config, ...base } = saved;
  return { ...variant, base: { ...base, values } };
}

interface Props {
  draft: Draft;
  change: Change;
  datasets: DatasetChoice[];
  onError(error: unknown): void;
}

export function RunOnAll({ draft, change, datasets, onError }: Props) {
  const router = useRouter();
  const paths = usePaths();
  const request = useRequest();
  const send = useRequestKey("launch", (input: RequestInput<"launchPlayground">) =>
    request("launchPlayground", input),
  );
  const { cases, variants } = draft;
  const dataset = datasets.find(({ id }) => id === cases?.datasetId);

  const launch = useOnce({
    async mutationFn(isConfirmed: boolean) {
      if (!cases || !dataset) throw invalid("Choose the dataset whose cases to run.");
      onError(null);
      const { bases, experimentIds, overLimit } = await send({ ...setupOf(draft), cases, isConfirmed });

      change((now) => ({
        ...now,
        variants: now.variants.map((variant) => withBase(variant, variants, bases)),
      }));
      if (!overLimit) router.push(paths.launched(experimentIds));
      return overLimit;
    },
    onError,
  });

  function describe({ id, name, caseCount, slices }: DatasetChoice): string {
    const { sliceId, repetitions = 1 } = id === cases?.datasetId ? cases : {};
    const scope = sliceId
      ? `the slice ${slices.find((slice) => slice.id === sliceId)?.name ?? ""}`
      : plural(caseCount, "case");
    return `${name}, ${scope}${repetitions > 1 ? ` × ${repetitions}` : ""}`;
  }

  return (
    <div className="flex min-w-0 gap-2 max-sm:w-full sm:ml-auto">
      <Select
        aria-label="All cases"
        className="flex-1 sm:max-w-60"
        blank={!dataset && "Choose a dataset…"}
        items={datasets.map((each) => ({ id: each.id, name: describe(each) }))}
        value={dataset?.id ?? ""}
        onValue={(datasetId) => change((now) => ({ ...now, cases: { datasetId, repetitions: 1 } }))}
      />
      <Button
        icon={<FlaskConical />}
        title="Saves the edited variants as snapshots, runs them as experiments, and opens their comparison"
        busy={launch.isPending || launch.data === null}
        onClick={() => launch.mutate(false)}
      >
        Run on all cases
      </Button>
      {launch.data && (
        <PromptDialog
          title="Launch this group?"
          confirm="Confirm and launch"
          onSubmit={() => launch.mutate(true)}
          onDone={() => {}}
          onClose={launch.reset}
        >
          <p className="text-muted">
            It could need {plural(launch.data.mostCalls, "call")}. The team asks for confirmation above{" "}
            {formatCount(launch.data.limit)}.
          </p>
        </PromptDialog>
      )}
    </div>
  );
}
