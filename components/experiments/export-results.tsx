import { Download } from "lucide-react";
import { useDownload } from "../data/use-download";
import { Button } from "../ui/button";
import { Menu } from "../ui/menu";

const LAYOUTS = [
  ["row", "By row"],
  ["grouped", "By question"],
] as const;

export function ExportResults({ experimentId }: { experimentId: string }) {
  const download = useDownload();
  const items = LAYOUTS.flatMap(([layout, title]) =>
    (["xlsx", "csv", "json"] as const).map((format) => ({
      label: `${title}, as ${format.toUpperCase()}`,
      onSelect: () => download("exportResults", { experimentId, layout, format }),
    })),
  );

  return (
    <Menu items={items}>
      <Button icon={<Download />}>Export</Button>
    </Menu>
  );
}
