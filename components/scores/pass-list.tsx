import { ArchiveButton } from "@/components/shell/archive-button";
import { usePaths } from "@/components/shell/viewer";
import { Badge } from "@/components/ui/badge";
import { Disclosure } from "@/components/ui/disclosure";
import { TextLink } from "@/components/ui/link";
import { Time } from "@/components/ui/time";
import type { PassRow } from "@/lib/actions/views";

/** Shown once an experiment has been graded again. */
export function PassList({ passes, experimentId }: { passes: PassRow[]; experimentId: string }) {
  const paths = usePaths();
  if (!passes.some(({ isLater }) => isLater)) return null;

  return (
    <Disclosure title={`Grading passes (${passes.length})`}>
      <ol className="divide-y rounded-lg border bg-surface">
        {passes.map((pass) => (
          <li key={pass.id} className="flex min-h-10 flex-wrap items-center gap-x-3 py-1 pr-1 pl-4">
            <TextLink href={paths.evaluator(pass.evaluator.id, "versions", pass.version)}>
              {pass.evaluator.name}, version {pass.version}
            </TextLink>
            <span className="text-muted">
              {pass.isLater ? <Time value={pass.createdAt} /> : "At the launch"}
            </span>
            {pass.baselineId && (
              <TextLink href={paths.compare([pass.baselineId, experimentId])}>Side by side</TextLink>
            )}
            {pass.archived && <Badge tone="warn">Archived</Badge>}
            <span className="ml-auto">{pass.isLater && <ArchiveButton noun="pass" item={pass} />}</span>
          </li>
        ))}
      </ol>
    </Disclosure>
  );
}
