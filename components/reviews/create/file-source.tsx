import { useMutation } from "@tanstack/react-query";
import { FILE_FORMATS, type ColumnMapping } from "@/lib/core/schemas/import";
import { plural } from "@/lib/core/text";
import { holdFile } from "../../data/read-file";
import { useRequest } from "../../data/use-request";
import { MappingTable } from "../../datasets/mapping-table";
import { Callout, ErrorCallout } from "../../ui/callout";
import { Card } from "../../ui/card";
import { FileDrop } from "../../ui/file-drop";

/** A file of questions and answers, as it was last read. */
export function useAnswersFile() {
  const request = useRequest();
  return useMutation({
    async mutationFn({ file, mapping }: { file: File; mapping?: ColumnMapping }) {
      const held = await holdFile(file);
      return { file: held, ...(await request("previewAnswers", { mapping }, { file: held })) };
    },
  });
}

export function FileSource({ reading }: { reading: ReturnType<typeof useAnswersFile> }) {
  const { data, error, isPending, variables, mutate } = reading;

  return (
    <>
      <FileDrop
        label="File of questions and answers"
        hint={
          data ? plural(data.rowCount, "row") : `${FILE_FORMATS}, with a question and its answer in each row.`
        }
        chosen={variables?.file.name}
        busy={isPending}
        onChoose={(file) => mutate({ file })}
      />
      <ErrorCallout error={data?.problem ? { message: data.problem } : error} />
      {data?.notes.map((note) => (
        <Callout key={note}>{note}</Callout>
      ))}
      {data && data.rowCount > 0 && (
        <Card>
          <MappingTable
            withAnswers
            rows={data.rows.slice(0, 3)}
            mapping={data.mapping}
            onChange={(mapping) => mutate({ file: data.file, mapping })}
          />
        </Card>
      )}
    </>
  );
}
