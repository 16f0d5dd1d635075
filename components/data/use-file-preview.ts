import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import type { RequestInput, RequestOutput } from "@/lib/actions/requests";
import type { Layout } from "@/lib/core/dataset/import";
import { copyToMemory } from "./read-file";
import { useOnce } from "./use-once";
import { useRequest } from "./use-request";

type PreviewName = "previewImport" | "previewTraces";

export type FilePreview<Name extends PreviewName> = ReturnType<typeof useFilePreview<Name>>;

/** The server's preview of a chosen file under the chosen mapping. The last preview stays while the next loads. */
export function useFilePreview<Name extends PreviewName>(
  name: Name,
  input: Omit<RequestInput<Name>, "file">,
) {
  const request = useRequest();
  const [chosen, setMapping] = useState<RequestOutput<Name>["mapping"]>();
  const [layout, keepLayout] = useState<Layout>();

  /** Also resets the mapping, since another sheet or header row has other columns. */
  function setLayout(next?: Layout) {
    keepLayout(next);
    setMapping(undefined);
  }

  const choice = useOnce({ mutationFn: copyToMemory, onMutate: () => setLayout(undefined) });
  const { data: file, submittedAt } = choice;

  const preview = useQuery<RequestOutput<Name>>({
    queryKey: [submittedAt, name, input, layout, chosen],
    enabled: !!file,
    queryFn: ({ signal }) => request(name, { ...input, mapping: chosen }, { file, layout, signal }),
    placeholderData: (last, query) =>
      query?.queryKey[0] === submittedAt ? keepPreviousData(last) : undefined,
  });

  return {
    file,
    layout,
    setLayout,
    setMapping,
    fileKey: submittedAt,
    preview: preview.data,
    mapping: chosen ?? (preview.data?.mapping as typeof chosen),
    error: choice.error ?? preview.error,
    isReading: preview.isFetching,
    /** Props for `FileDrop`. */
    drop: {
      chosen: choice.variables?.name,
      busy: choice.isPending || preview.isLoading,
      onChoose: choice.mutate,
    },
  };
}
