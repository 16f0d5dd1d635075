"use client";

import { Database, Scale, Scissors } from "lucide-react";
import { useRouter } from "next/navigation";
import { makeThemeCasesAction, makeThemeJudgeAction, sliceThemeAction } from "@/lib/actions/themes";
import type { ThemeView } from "@/lib/actions/views";
import { clip, plural } from "@/lib/core/values/text";
import { useActionButton } from "../data/use-action";
import { Allowed, usePaths } from "../shell/viewer";
import { Button, ButtonLink } from "../ui/button";

/** What a theme leads to: cases to try a fix on, and a judge that watches for it. */
export function ThemeSteps({ theme: { id: themeId, traces, datasets, judges } }: { theme: ThemeView }) {
  const router = useRouter();
  const paths = usePaths();
  const cases = useActionButton(makeThemeCasesAction, ({ datasetId }) =>
    router.push(paths.dataset(datasetId)),
  );
  const slice = useActionButton(sliceThemeAction, (_, { datasetId }) =>
    router.push(paths.dataset(datasetId, "slices")),
  );
  const judge = useActionButton(makeThemeJudgeAction, ({ id }) =>
    router.push(paths.evaluator(id, "calibration")),
  );

  return (
    <div className="flex flex-wrap gap-2 empty:hidden">
      <Allowed to="evaluation.manage">
        {traces > 0 && (
          <Button icon={<Database />} busy={cases.isPending} onClick={() => cases.mutate({ themeId })}>
            Make cases of {plural(traces, "trace")}
          </Button>
        )}
        {datasets.map(({ id: datasetId, name }) => (
          <Button
            key={datasetId}
            icon={<Scissors />}
            busy={slice.isPending}
            onClick={() => slice.mutate({ themeId, datasetId })}
          >
            Make a slice of {clip(name, 24)}
          </Button>
        ))}
        {judges.length === 0 && (
          <Button icon={<Scale />} busy={judge.isPending} onClick={() => judge.mutate({ themeId })}>
            Make a judge
          </Button>
        )}
      </Allowed>
      {judges.map(({ id, name }) => (
        <ButtonLink key={id} icon={<Scale />} title={name} href={paths.evaluator(id, "calibration")}>
          Open its judge
        </ButtonLink>
      ))}
    </div>
  );
}
