import type { Layout, LayoutChoices } from "@/lib/core/dataset/import";
import { LabelledSelect } from "../ui/labelled";

interface Props {
  /** The sheets and header rows found when the file was last read. */
  choices: LayoutChoices | null | undefined;
  layout: Layout | undefined;
  onChange(layout: Layout): void;
}

const AUTOMATIC = "";
const NONE = "none";

function headerOf(value: string): Layout["header"] {
  if (value === AUTOMATIC) return undefined;
  return value === NONE ? false : Number(value);
}

/** Which sheet of a file is read, and which of its rows has the column names. */
export function LayoutFields({ choices, layout = {}, onChange }: Props) {
  if (!choices || choices.topRows.length === 0) return null;
  const { sheet, header } = layout;

  return (
    <div className="flex flex-wrap gap-3">
      {choices.sheets.length > 1 && (
        <LabelledSelect
          label="Sheet"
          className="w-full sm:w-56"
          value={sheet ?? choices.sheet}
          onValue={(value) => onChange({ sheet: value })}
          items={choices.sheets.map((name) => ({ id: name, name }))}
        />
      )}
      <LabelledSelect
        label="Header row"
        labels={{ [AUTOMATIC]: "Automatic", [NONE]: "None: every row is data" }}
        className="w-full sm:w-80"
        value={header === false ? NONE : String(header ?? AUTOMATIC)}
        onValue={(value) => onChange({ sheet, header: headerOf(value) })}
        items={choices.topRows.map(({ line, text }) => ({ id: line, name: `Row ${line}: ${text}` }))}
      />
    </div>
  );
}
