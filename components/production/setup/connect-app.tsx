import { KeyRound } from "lucide-react";
import { useRouter } from "next/navigation";
import { useEffect, useState } from "react";
import { createIngestKeyAction } from "@/lib/actions/ingest-keys";
import { quote } from "@/lib/core/values/text";
import { useActionButton } from "../../data/use-action";
import { useHydrated } from "../../data/use-hydrated";
import { useRequestQuery } from "../../data/use-request";
import { useCan, usePaths, useViewer } from "../../shell/viewer";
import { Button } from "../../ui/button";
import { Callout, ErrorCallout } from "../../ui/callout";
import { CodeBlock } from "../../ui/code-block";
import { TextLink } from "../../ui/link";
import { Segmented } from "../../ui/segmented";
import { Spinner } from "../../ui/spinner";
import { Labelled } from "../../ui/value";
import { LANGUAGES, stepsFor, type Language } from "./snippets";

/** Makes an ingest key, gives the lines that use it, and says when a trace arrives. */
export function ConnectApp({ onKey }: { onKey?(): void }) {
  const paths = usePaths();
  const { name } = useViewer();
  const canMakeKey = useCan("evaluation.manage");
  const [language, setLanguage] = useState<Language>("node");
  const make = useActionButton(createIngestKeyAction, onKey);
  const steps = stepsFor(language, useHydrated() ? location.origin : "", make.data?.key ?? "YOUR_KEY");

  return (
    <>
      <Arrival />
      <div className="flex flex-wrap items-center gap-x-3 gap-y-2">
        {canMakeKey && !make.data && (
          <Button
            variant="primary"
            icon={<KeyRound />}
            busy={make.isPending}
            onClick={() => make.mutate({ name: `Made by ${name}`.slice(0, 100).toWellFormed() })}
          >
            Make a key
          </Button>
        )}
        <p className="min-w-0 flex-1 basis-56 text-muted">
          {make.data
            ? "The key is in the lines below. Copy them now, since it is not shown again."
            : "A key can send traces and feedback, and read nothing."}{" "}
          {canMakeKey ? (
            <TextLink href={paths.ingestKeys}>Manage keys</TextLink>
          ) : (
            "Ask an editor or an admin for one."
          )}
        </p>
        <Segmented<Language> label="Language" value={language} options={LANGUAGES} onChange={setLanguage} />
      </div>

      {Object.entries(steps).map(([title, text], index) => (
        <Labelled key={title} label={`${index + 1}. ${title}`}>
          <CodeBlock label={title} text={text} />
        </Labelled>
      ))}
      <p className="text-muted">
        These lines trace the OpenAI client. An app that exports OpenTelemetry already needs only the settings
        of the last step.
      </p>
    </>
  );
}

/** Watches for a trace that is newer than any that the team had when this opened. */
function Arrival() {
  const paths = usePaths();
  const router = useRouter();
  const [before, setBefore] = useState<{ id?: string }>();
  const { data, error, isFetchedAfterMount } = useRequestQuery(
    "listTraces",
    { size: 1 },
    { refetchInterval: 1500 },
  );
  const newest = data?.rows[0];
  if (data && isFetchedAfterMount && !before) setBefore({ id: newest?.id });

  // The page learns from the server that it has a list to show.
  const hasOwn = !!newest && !newest.sample;
  useEffect(() => {
    if (hasOwn) router.refresh();
  }, [hasOwn, router]);

  if (error) return <ErrorCallout error={error} />;
  if (!before || !hasOwn || newest.id === before.id) {
    return (
      <p role="status" className="flex items-center gap-2 rounded-md bg-raised px-3 py-2">
        <Spinner /> Waiting for a trace…
      </p>
    );
  }
  return (
    <Callout tone="good">
      A trace has arrived{newest.service && ` from ${newest.service}`}:{" "}
      <TextLink href={paths.item("traces", newest.id)}>{quote(newest.input || newest.name)}</TextLink>
    </Callout>
  );
}
