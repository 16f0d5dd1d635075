import { useEffect, useRef } from "react";
import { asText } from "@/lib/core/values/json";
import { sameValues, type OtherChange } from "@/lib/core/values/merge-edits";
import { listOf } from "@/lib/core/values/text";
import { Button } from "./button";
import { Callout } from "./callout";
import type { DraftEvent } from "./use-form-draft";

/** A changed field's label and value as the page shows them. A field with no control is called by its name. */
function describe({ path, value }: OtherChange) {
  const control = document.getElementsByName(path)[0] as HTMLInputElement | HTMLSelectElement | undefined;
  const words = (path.split(".").at(-1) ?? "").replace(/Ids?$/, "").replace(/[A-Z]/g, " $&");
  const isOneOfMany = document.getElementsByName(path).length > 1;
  const label = (!isOneOfMany && control?.labels?.[0]?.textContent) || words.toLowerCase();

  const option =
    control instanceof HTMLSelectElement && [...control.options].find((other) => other.value === value);
  if (option) return { label, text: option.text };
  if (control?.type === "checkbox" && !isOneOfMany) return { label, text: value ? "Ticked" : "Not ticked" };
  return { label, text: sameValues(value, "") ? "Nothing" : asText(value, 2) };
}

function Changes({ others }: { others: OtherChange[] }) {
  const taken = others.filter(({ clashes }) => !clashes).map((change) => describe(change).label);
  const clashing = others.filter(({ clashes }) => clashes).map(describe);

  return (
    <div className="grid grid-cols-1 gap-1">
      <p>
        <b className="font-semibold">Someone saved this while you were editing.</b> Your changes are still
        here, and are not saved. Check the form, then save.
      </p>
      {taken.length > 0 && <p>The form now has their change to: {listOf(taken)}.</p>}
      {clashing.map(({ label, text }, index) => (
        <div key={index}>
          You both changed: {label}. Saving replaces theirs, which is:
          <pre
            tabIndex={0}
            className="mt-1 max-h-40 overflow-auto rounded-md bg-surface px-2 py-1 text-xs whitespace-pre-wrap"
          >
            {text}
          </pre>
        </div>
      ))}
    </div>
  );
}

/** Explains why a form's values differ from the stored ones. */
export function DraftNotice({ news, onDiscard }: { news: DraftEvent; onDiscard(): void }) {
  const box = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (news.kind === "changed") box.current?.scrollIntoView({ block: "center" });
  }, [news]);

  const discard = <Button onClick={onDiscard}>Discard my changes</Button>;
  return (
    <div ref={box}>
      {news.kind === "restored" ? (
        <Callout action={discard}>This form has changes that you have not saved yet.</Callout>
      ) : news.hasEdits ? (
        <Callout tone="warn" action={discard}>
          <Changes others={news.others} />
        </Callout>
      ) : (
        <Callout tone="warn">This was saved while the page was open. The form now shows that save.</Callout>
      )}
    </div>
  );
}
