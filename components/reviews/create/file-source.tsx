import { FILE_FORMATS } from "@/lib/core/dataset/import";
import { plural } from "@/lib/core/values/text";
import type { FilePreview } from "../../data/use-file-preview";
import { LayoutFields } from "../../datasets/layout-fields";
import { MappingTable } from "../../datasets/mapping-table";
import { Callouts, ErrorCallout } from "../../ui/callout";
import { Card } from "../../ui/card";
import { FileDrop } from "../../ui/file-drop";

export function FileSource({ reading }: { reading: FilePreview<"previewAnswers"> }) {
  const { preview: data, error, drop, layout, setLayout, mapping, setMapping } = reading;

  return (
    <>
      <FileDrop
        label="File of questions and answers"
        hint={
          data?.rowCount
            ? plural(data.rowCount, "row")
            : `${FILE_FORMATS}, with a question and its answer in each row.`
        }
        {...drop}
      />
      <LayoutFields choices={data?.choices} layout={layout} onChange={setLayout} />
      <ErrorCallout error={data?.problem ? { message: data.problem } : error} />
      <Callouts texts={data?.notes} />
      {data && mapping && data.rowCount > 0 && (
        <Card>
          <MappingTable withAnswers rows={data.rows.slice(0, 3)} mapping={mapping} onChange={setMapping} />
        </Card>
      )}
    </>
  );
}
