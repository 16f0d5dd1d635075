import { plural } from "@/lib/core/values/text";
import { Callout } from "../ui/callout";

/** Says why a reader who takes part in a blind review sees fewer labels than there are. */
export function HiddenLabelsNote({ scenarios }: { scenarios: number }) {
  if (scenarios === 0) return null;
  return (
    <Callout>
      The labels of {plural(scenarios, "scenario")} are left out, since the review is blind and you have not
      labelled {scenarios === 1 ? "it" : "them"}. You see them all once the review is closed, or you are no
      longer one of its reviewers.
    </Callout>
  );
}
