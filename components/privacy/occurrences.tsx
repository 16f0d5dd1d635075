import { Eraser } from "lucide-react";
import { useState } from "react";
import { toast } from "sonner";
import { startErasureAction } from "@/lib/actions/erasure";
import type { RequestOutput } from "@/lib/actions/requests";
import { describeCount, describeCounts, type ErasureSubject } from "@/lib/core/erasure/schema";
import { sum } from "@/lib/core/stats/moments";
import { formatCount } from "@/lib/core/values/text";
import { useAction } from "../data/use-action";
import { sectionOf } from "../shell/sections";
import { usePaths } from "../shell/viewer";
import { Button } from "../ui/button";
import { Callout } from "../ui/callout";
import { PromptDialog } from "../ui/prompt-dialog";

type Preview = RequestOutput<"previewErasure">;

/** The links open in another tab, since this page keeps nothing of the search. */
function PlaceItem({ place, count, links }: Preview["places"][number]) {
  const paths = usePaths();
  const more = count - sum(links.map((link) => link.count));

  return (
    <li className="grid grid-cols-1 gap-x-4 gap-y-1 px-3 py-2 sm:grid-cols-[12rem_minmax(0,1fr)]">
      <span className="font-medium">{describeCount(place, count)}</span>
      <div className="grid grid-cols-1 gap-0.5">
        {links.map(({ section, id, name, count }) => (
          <div key={id ?? section} className="flex min-h-6 gap-2 sm:min-h-0">
            <a
              href={id ? paths.item(section, id) : paths.list(section)}
              target="_blank"
              className="truncate text-accent-ink hover:underline"
            >
              {name ?? sectionOf(section).label}
            </a>
            {links.length > 1 && place !== "traces" && (
              <span className="text-muted">{formatCount(count)}</span>
            )}
          </div>
        ))}
        {links.length > 0 && more > 0 && <span className="text-muted">and {formatCount(more)} more</span>}
      </div>
    </li>
  );
}

interface Props {
  subject: ErasureSubject;
  preview: Preview;
  onErased(): void;
}

/** Where a person occurs, and the button that erases them. */
export function Occurrences({ subject, preview: { places, counts }, onErased }: Props) {
  const start = useAction(startErasureAction);
  const [isConfirming, setConfirming] = useState(false);
  const isEmpty = places.length === 0;

  async function erase() {
    await start(subject);
    toast("The erasure has begun");
    onErased();
  }

  return (
    <section aria-label="Found" className="grid grid-cols-1 gap-3 border-t pt-4">
      {isEmpty ? (
        <Callout>
          No record matches. Erasing still clears what cannot be searched: deleted rows, unfinished uploads
          and the copies from before migrations.
        </Callout>
      ) : (
        <>
          <h3 role="status" className="font-medium">
            An erasure would change these
          </h3>
          <ul className="divide-y rounded-md border">
            {places.map((place) => (
              <PlaceItem key={place.place} {...place} />
            ))}
          </ul>
        </>
      )}
      <Button
        variant={isEmpty ? "secondary" : "primary"}
        icon={<Eraser />}
        className="justify-self-start"
        onClick={() => setConfirming(true)}
      >
        {isEmpty ? "Erase anyway" : "Erase"}
      </Button>

      {isConfirming && (
        <PromptDialog
          title="Erase for good?"
          confirm="Erase for good"
          onSubmit={erase}
          onClose={() => setConfirming(false)}
        >
          <p>
            {!isEmpty && `This erases the contents of ${describeCounts(counts)}. `}
            It cannot be undone. Assay may pause while it rewrites its database.
          </p>
          <p className="text-muted">
            Backups, exports and result folders from before now will still hold it.
          </p>
        </PromptDialog>
      )}
    </section>
  );
}
