// Loading, copying and clearing a rectangle of cells.
import { flushSync } from "react-dom";
import { toast } from "sonner";
import { writeClipboard } from "@/lib/core/dataset/clipboard";
import { invalid, messageOf } from "@/lib/core/errors";
import { formatCount } from "@/lib/core/values/text";
import type { Range } from "./cursor";
import { ID_COLUMN, type Change } from "./draft";
import type { DraftControls } from "./use-draft";
import type { Sheet } from "./use-sheet";

const MAX_ROWS = 5000;

/** Beside its text, a copy from the grid carries its cells, so that JSON and missing values stay what they are. */
export const CELLS_TYPE = "application/x-assay-cells";

export async function loadRange(sheet: Sheet, top: number, bottom: number) {
  if (bottom - top >= MAX_ROWS)
    throw invalid(`That is more than ${formatCount(MAX_ROWS)} rows. Import or export a file instead.`);
  return sheet.loadRows(top, bottom);
}

export const showFailure = (error: unknown) => void toast.error(messageOf(error));

/** Applies changes that had to wait for their rows, and draws them before the next key is handled. */
export function applyLoaded(draft: DraftControls, changes: Promise<Change[]>): Promise<void> {
  return changes.then((loaded) => flushSync(() => draft.apply(loaded)), showFailure);
}

export async function clearChanges(sheet: Sheet, { top, left, bottom, right }: Range): Promise<Change[]> {
  return (await loadRange(sheet, top, bottom)).flatMap((row) =>
    sheet.columns
      .slice(left, right + 1)
      .flatMap((column): Change[] =>
        row?.cellAt(column) && (column !== ID_COLUMN || row.isNew)
          ? [{ type: "set", row: row.key, column, cell: null }]
          : [],
      ),
  );
}

/** Returns false and copies nothing if some rows are not loaded, since a copy event cannot wait for the network. */
export function copyRange(
  sheet: Sheet,
  { top, left, bottom, right }: Range,
  clipboard: DataTransfer,
): boolean {
  const rows = Array.from({ length: bottom - top + 1 }, (_, offset) => sheet.rowAt(top + offset));
  if (rows.some((row, offset) => !row && top + offset < sheet.savedCount)) return false;

  const columns = sheet.columns.slice(left, right + 1);
  const cells = rows.map((row) => columns.map((column) => row?.cellAt(column) ?? null));
  if (cells.flat().some((cell) => cell?.isCut))
    throw invalid("A value there is too long to copy from the sheet. Open its case, or export the dataset.");

  clipboard.setData("text/plain", writeClipboard(cells.map((row) => row.map((cell) => cell?.text ?? ""))));
  clipboard.setData(CELLS_TYPE, JSON.stringify(cells));
  return true;
}
