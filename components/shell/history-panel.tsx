import Link from "next/link";
import { Badge } from "../ui/badge";
import { Disclosure } from "../ui/disclosure";
import { Time } from "../ui/time";

interface Props {
  title: string;
  /** The name of the address parameter that chooses an entry. */
  param: string;
  shown: number;
  entries: { number: number; createdAt: Date; note?: string }[];
}

/** The snapshots of an agent or the versions of an evaluator, the newest first. */
export function HistoryPanel({ title, param, shown, entries }: Props) {
  return (
    <Disclosure title={`${title} (${entries.length})`} open={shown !== entries[0]?.number}>
      <ol className="max-h-64 divide-y overflow-y-auto rounded-lg border bg-surface">
        {entries.map(({ number, createdAt, note }, index) => (
          <li key={number}>
            <Link
              href={`?${param}=${number}`}
              aria-current={number === shown ? "true" : undefined}
              className="flex h-9 items-center gap-3 px-4 -outline-offset-2 hover:bg-raised aria-[current]:bg-accent-soft"
            >
              <span className="font-medium">#{number}</span>
              <span className="text-muted">
                <Time value={createdAt} />
              </span>
              {index === 0 && <Badge>Latest</Badge>}
              <code className="ml-auto text-xs text-muted max-sm:hidden">{note}</code>
            </Link>
          </li>
        ))}
      </ol>
    </Disclosure>
  );
}
