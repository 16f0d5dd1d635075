import { ArchivedNotice, useArchived } from "@/components/shell/archived-notice";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import type { EvaluatorChoice } from "@/lib/actions/views";
import type { Chosen, LaunchDraft } from "./launch-draft";

interface Props {
  draft: LaunchDraft;
  /** The ids of what was chosen and is no longer on offer. */
  lost: string[];
  evaluators: EvaluatorChoice[];
  onChange(part: Chosen): void;
}

/** Notices for whatever in a launch is archived, gone or pinned, each with an action that resolves it. */
export function LaunchNotices({ draft, lost, evaluators, onChange }: Props) {
  const versionIds = evaluators
    .filter(({ id }) => draft.evaluatorIds.includes(id))
    .map(
      ({ id, version, versions }) =>
        versions.find(({ number }) => number === (draft.evaluatorVersions[id] ?? version))?.id,
    );
  const isMoved = useArchived(lost)?.length === 0;
  const isPinned = !!draft.sliceVersion || Object.keys(draft.evaluatorVersions).length > 0;
  const unpinned = { datasetVersion: "", sliceVersion: undefined, evaluatorVersions: {} };

  return (
    <>
      <ArchivedNotice ids={[...lost, draft.baselineId, ...draft.candidateIds, ...versionIds]} />
      {lost.length > 0 && (
        <Callout action={<Button onClick={() => onChange(draft)}>Go on without it</Button>}>
          {isMoved
            ? "Something that was chosen cannot run. An agent's connection may have moved, or a dataset may be empty."
            : "This launch waits for what is archived."}
        </Callout>
      )}
      {isPinned && (
        <Callout action={<Button onClick={() => onChange(unpinned)}>Use the latest</Button>}>
          Pinned versions are in use, and may not be the latest.
        </Callout>
      )}
    </>
  );
}
