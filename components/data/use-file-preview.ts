import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import type { ColumnMapping, Layout } from "@/lib/core/dataset/import";
import { copyToMemory } from "./read-file";
import { useOnce } from "./use-once";

type Read<Preview> = (
  mapping: ColumnMapping | undefined,
  options: { file: File; layout?: Layout; signal: AbortSignal },
) => Promise<Preview>;

/** The server's preview of a chosen file under the chosen mapping. The last preview stays while the next loads. */
export function useFilePreview<Preview extends { mapping: ColumnMapping }>(
  key: unknown[],
  read: Read<Preview>,
) {
  const [chosen, setMapping] = useState<ColumnMapping>();
  const [layout, keepLayout] = useState<Layout>();

  /** Also resets the mapping, since another sheet or header row has other columns. */
  function setLayout(next?: Layout) {
    keepLayout(next);
    setMapping(undefined);
  }

  const choice = useOnce({ mutationFn: copyToMemory, onMutate: () => setLayout(undefined) });
  const { data: file, submittedAt } = choice;

  const preview = useQuery<Preview>({
    queryKey: [submittedAt, ...key, layout, chosen],
    enabled: !!file,
    queryFn: ({ signal }) => read(chosen, { file: file as File, layout, signal }),
    placeholderData: (last, query) =>
      query?.queryKey[0] === submittedAt ? keepPreviousData(last) : undefined,
  });

  return {
    ...{ file, layout, setLayout, setMapping, fileKey: submittedAt },
    preview: preview.data,
    mapping: chosen ?? preview.data?.mapping,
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
