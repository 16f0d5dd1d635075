import { useWatch } from "react-hook-form";
import type { ConnectionView } from "@/lib/actions/views";
import { connectionInput } from "@/lib/core/connection/schema";
import { listOf, quote } from "@/lib/core/values/text";
import { Callout } from "../ui/callout";

/** Warns, before the save, of what a new base URL would stop. */
export function MoveWarning({ saved: { baseUrl, reviews } }: { saved: ConnectionView }) {
  const typed: unknown = useWatch({ name: "baseUrl" });
  if (reviews.length === 0 || connectionInput.shape.baseUrl.safeParse(typed).data === baseUrl) return null;

  return (
    <Callout tone="warn">
      A new address stops Run in the {reviews.length === 1 ? "review" : "reviews"}{" "}
      {listOf(reviews.map(({ name }) => quote(name)))}. An editor can then carry{" "}
      {reviews.length === 1 ? "it" : "each"} on from its Overview, with a new snapshot.
    </Callout>
  );
}
