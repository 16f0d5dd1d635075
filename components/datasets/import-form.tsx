"use client";

import { keepPreviousData, useMutation, useQuery } from "@tanstack/react-query";
import { useRouter } from "next/navigation";
import { useState } from "react";
import { toast } from "sonner";
import { FILE_FORMATS, type ColumnMapping } from "@/lib/core/schemas/import";
import { formatCount, plural } from "@/lib/core/text";
import { baseName, holdFile } from "../data/read-file";
import { useRequest } from "../data/use-request";
import { useAfterCreate } from "../shell/use-after-create";
import { usePaths } from "../shell/viewer";
import { Button } from "../ui/button";
import { Callout, ErrorCallout } from "../ui/callout";
import { Card } from "../ui/card";
import { Field } from "../ui/field";
import { FileDrop } from "../ui/file-drop";
import { Input } from "../ui/inputs";
import { Loading } from "../ui/spinner";
import { MappingTable } from "./mapping-table";

/** Imports into the dataset with `datasetId`, or else into a new one. */
export function ImportForm({ datasetId }: { datasetId?: string }) {
  const choice = useMutation({ mutationFn: holdFile });

  return (
    <>
      <FileDrop
        label="File of cases"
        hint={`${FILE_FORMATS}, up to 16 MiB, with a case in each row.`}
        chosen={choice.variables?.name}
        busy={choice.isPending}
        onChoose={choice.mutate}
      />
      <ErrorCallout error={choice.error} />
      {choice.data && (
        <ImportPreview
          key={choice.submittedAt}
          fileKey={choice.submittedAt}
          file={choice.data}
          datasetId={datasetId}
        />
      )}
    </>
  );
}

function describe(count: number, what: string, ids: string[] = []): string {
  return `${formatCount(count)} ${what}${count > 0 ? ` (${ids.join(", ")}${count > ids.length ? ", …" : ""})` : ""}`;
}

function ImportPreview({ file, fileKey, datasetId }: { file: File; fileKey: number; datasetId?: string }) {
  const request = useRequest();
  const paths = usePaths();
  const router = useRouter();
  const afterCreate = useAfterCreate();
  const [chosen, setChosen] = useState<ColumnMapping>();
  const [name, setName] = useState(baseName(file.name));

  const preview = useQuery({
    queryKey: ["previewImport", fileKey, datasetId, chosen],
    queryFn: ({ signal }) => request("previewImport", { mapping: chosen, datasetId }, { file, signal }),
    placeholderData: keepPreviousData,
  });
  const mapping = chosen ?? preview.data?.mapping;

  const commit = useMutation({
    mutationFn: () => request("importCases", { mapping, datasetId, name }, { file }),
    onSuccess({ datasetId, version, added, changed }) {
      toast(`Imported ${plural(added + changed, "case")} as version ${version}`);
      afterCreate(paths.item("datasets", datasetId));
      // The dataset's own layout holds its version.
      router.refresh();
    },
  });

  if (preview.error) return <ErrorCallout error={preview.error} />;
  if (!preview.data || !mapping) return <Loading label="Reading the file…" />;

  const { rows, rowCount, notes, counts, examples, problem } = preview.data;
  const writes = counts ? counts.added + counts.changed : 0;
  const hasRole = (wanted: string) => mapping.some(([, role]) => role === wanted);

  return (
    <form className="grid grid-cols-1 gap-4" onSubmit={(event) => (event.preventDefault(), commit.mutate())}>
      {rowCount > 0 && (
        <Card>
          <p className="border-b px-4 py-3 text-muted">
            <span className="font-medium text-ink">{plural(rowCount, "row")}.</span> Agents see the inputs and
            nothing else.
            {!hasRole("id") && " With no id column, each case gets an id made from its input."}
            {!hasRole("expected") && " No column is the expected answer."}
          </p>
          <MappingTable rows={rows} mapping={mapping} onChange={setChosen} />
        </Card>
      )}
      {notes.map((note) => (
        <Callout key={note}>{note}</Callout>
      ))}
      {datasetId && counts && (
        <Callout>
          {describe(counts.added, "to add", examples?.added)},{" "}
          {describe(counts.changed, "to change", examples?.changed)} and {formatCount(counts.unchanged)} to
          leave alone.
        </Callout>
      )}
      <ErrorCallout error={problem ? { message: problem } : commit.error} />

      <div className="flex flex-wrap items-end gap-3">
        {!datasetId && (
          <Field label="Dataset name" className="w-full sm:w-80">
            {(control) => (
              <Input
                {...control}
                value={name}
                maxLength={100}
                onChange={(event) => setName(event.target.value)}
              />
            )}
          </Field>
        )}
        <Button
          type="submit"
          variant="primary"
          disabled={writes === 0}
          busy={preview.isFetching || commit.isPending || commit.isSuccess}
        >
          {writes > 0 ? `Import ${plural(writes, "case")}` : "Import"}
        </Button>
      </div>
    </form>
  );
}
