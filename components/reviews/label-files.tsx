"use client";

import { Download } from "lucide-react";
import { useRouter } from "next/navigation";
import type { ReviewView } from "@/lib/actions/views";
import { formatCount, plural } from "@/lib/core/values/text";
import { copyToMemory } from "../data/read-file";
import { useDownload } from "../data/use-download";
import { useOnce } from "../data/use-once";
import { useRequest } from "../data/use-request";
import { useCan } from "../shell/viewer";
import { Button } from "../ui/button";
import { Callout, ErrorCallout } from "../ui/callout";
import { Panel } from "../ui/card";
import { Disclosure } from "../ui/disclosure";
import { FileDrop } from "../ui/file-drop";

export function LabelFiles({ review }: { review: ReviewView }) {
  const request = useRequest();
  const download = useDownload();
  const router = useRouter();
  const canImport = useCan("review.manage") && !review.isClosed;
  const send = useOnce({
    mutationFn: async (file: File) =>
      request("importLabels", { reviewId: review.id }, { file: await copyToMemory(file) }),
    onSuccess: () => router.refresh(),
  });

  const answers = review.isPairwise
    ? "choice (a for the baseline, b or tie)"
    : review.fields.map(({ name }) => name).join(", ");
  return (
    <Panel
      title="Labels as a file"
      hint="An export has every label that you may see, with its input, output, note and earlier revisions."
    >
      <div className="flex flex-wrap gap-2">
        {(["csv", "jsonl"] as const).map((format) => (
          <Button
            key={format}
            icon={<Download />}
            onClick={() => download("exportLabels", { reviewId: review.id, format })}
          >
            Export {format.toUpperCase()}
          </Button>
        ))}
      </div>

      {canImport && (
        <Disclosure title="Import labels made elsewhere">
          <FileDrop
            label="File of labels"
            hint={`With the columns id, rater, ${answers}.`}
            busy={send.isPending}
            onChoose={send.mutate}
          />
          <ErrorCallout error={send.error} />
          {send.data && (
            <Callout tone="good">
              Imported {plural(send.data.added, "label")}.
              {send.data.unchanged > 0 && ` ${formatCount(send.data.unchanged)} were here already.`}
            </Callout>
          )}
        </Disclosure>
      )}
    </Panel>
  );
}
