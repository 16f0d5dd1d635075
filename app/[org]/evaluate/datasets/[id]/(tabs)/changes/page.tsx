import { createLoader, parseAsInteger } from "nuqs/server";
import { CellDiff } from "@/components/datasets/cell-diff";
import { Badge } from "@/components/ui/badge";
import { EmptyState } from "@/components/ui/empty-state";
import { ListFrame } from "@/components/ui/list-frame";
import { PAGE_PARAMS } from "@/components/ui/list-params";
import { ParamSelect } from "@/components/ui/param-select";
import { formatCount } from "@/lib/core/values/text";
import { diffVersions } from "@/lib/services/datasets/diff-versions";
import { openDataset, type DatasetPageProps } from "../open-dataset";

const loadParams = createLoader({ ...PAGE_PARAMS, from: parseAsInteger, to: parseAsInteger });

const TONES = { added: "good", changed: "warn", archived: "neutral" } as const;

export default async function Changes({ params, searchParams }: DatasetPageProps) {
  const { dataset, read } = await openDataset(params);
  const { search, page, ...asked } = await loadParams(searchParams);
  const existing = (version: number) => Math.max(0, Math.min(dataset.version, version));
  const from = existing(asked.from ?? dataset.version - 1);
  const to = existing(asked.to ?? dataset.version);
  const { rows, total, counts } = await read(diffVersions, { datasetId: dataset.id, from, to, search, page });

  const titleOf = (version: number) => (version === 0 ? "Empty" : `Version ${version}`);
  const options = Array.from({ length: dataset.version + 1 }, (_, index) => dataset.version - index).map(
    (version) => ({ id: version, name: titleOf(version) }),
  );
  const pickers = (
    <>
      <ParamSelect param="from" label="From" value={String(from)} options={options} />
      <span className="text-muted">to</span>
      <ParamSelect param="to" label="To" value={String(to)} options={options} />
    </>
  );
  const summary = (
    <p className="text-muted">
      {formatCount(counts.added)} added, {formatCount(counts.changed)} changed, {formatCount(counts.archived)}{" "}
      archived
    </p>
  );

  return (
    <ListFrame
      noun="changes"
      total={total}
      filter={pickers}
      tools={summary}
      empty={<EmptyState title="These versions have the same cases">Choose two others.</EmptyState>}
    >
      <ul aria-label="Changes" className="divide-y">
        {rows.map(({ caseId, kind, columns }) => (
          <li key={caseId} className="grid grid-cols-1 gap-1 px-4 py-3">
            <h2 className="flex items-center gap-2 font-medium wrap-anywhere">
              {caseId}{" "}
              <Badge tone={TONES[kind]} className="capitalize">
                {kind}
              </Badge>
            </h2>
            <CellDiff columns={columns} titles={[titleOf(from), titleOf(to)]} />
          </li>
        ))}
      </ul>
    </ListFrame>
  );
}
