import { Badge } from "../ui/badge";
import { Disclosure } from "../ui/disclosure";
import { Link } from "../ui/link";
import { Time } from "../ui/time";

interface Props {
  shown: number;
  entries: { number: number; createdAt: Date; note: string; isLive: boolean }[];
}

export function SnapshotHistory({ shown, entries }: Props) {
  return (
    <Disclosure title={`Snapshots (${entries.length})`} open={shown !== entries[0]?.number}>
      <ol className="max-h-64 divide-y overflow-y-auto rounded-lg border bg-surface">
        {entries.map(({ number, createdAt, note, isLive }, index) => (
          <li key={number}>
            <Link
              href={`?snapshot=${number}`}
              aria-current={number === shown ? "true" : undefined}
              className="flex flex-wrap items-center gap-x-3 px-4 py-2 -outline-offset-2 hover:bg-raised aria-[current]:bg-accent-soft"
            >
              <span className="font-medium">#{number}</span>
              <span className="text-muted">
                <Time value={createdAt} />
              </span>
              {index === 0 && <Badge>Latest</Badge>}
              {isLive && <Badge tone="good">Live</Badge>}
              <code className="min-w-0 text-xs wrap-anywhere text-muted sm:ml-auto">{note}</code>
            </Link>
          </li>
        ))}
      </ol>
    </Disclosure>
  );
}
