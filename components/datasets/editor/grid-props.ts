import type { Column } from "@/lib/core/dataset/columns";
import type { CursorControls } from "./use-cursor";
import type { DraftControls } from "./use-draft";
import type { Sheet } from "./use-sheet";

/** What the grid is given, and shares with its rows, its header and its hooks. */
export interface GridProps {
  sheet: Sheet;
  /** Null where the sheet is only for reading. */
  draft: DraftControls | null;
  cursor: CursorControls;
  selected: Set<string>;
  onToggle(rowKey: string): void;
  onToggleAll(): void;
  onOpen(rowKey: string): void;
  onColumn(column: Column): void;
}
