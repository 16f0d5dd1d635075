"use client";

import { Share } from "lucide-react";
import type { ComparisonQuery } from "@/lib/core/compare/schema";
import { useDownload } from "../data/use-download";
import { Button } from "../ui/button";
import { copyText } from "../ui/copy-text";
import { LazyMenu } from "../ui/lazy-menu";
import { useAddress } from "../ui/use-address";
import { casesFilterOf, COMPARE_PARAMS } from "./compare-params";

const CHOICES = {
  link: "Copy the link",
  markdown: "Copy as Markdown",
  print: "Print",
  xlsx: "Export as XLSX",
  csv: "Export as CSV",
  json: "Export as JSON",
};

export function ShareMenu({ query, markdown }: { query: ComparisonQuery; markdown: string }) {
  const download = useDownload();
  const [params] = useAddress(COMPARE_PARAMS);

  function share(choice: keyof typeof CHOICES) {
    const link = window.location.href;
    if (choice === "link") return copyText(link, "Link copied");
    if (choice === "markdown")
      return copyText(`${markdown}\n[Open the comparison](<${link}>)\n`, "Markdown copied");
    return choice === "print"
      ? window.print()
      : download("exportComparison", {
          ...query,
          ...(params.view === "cases" && casesFilterOf(params)),
          format: choice,
        });
  }

  return (
    <LazyMenu
      items={Object.entries(CHOICES).map(([choice, label]) => ({
        label,
        onSelect: () => void share(choice as keyof typeof CHOICES),
      }))}
    >
      {(props) => (
        <Button icon={<Share />} {...props}>
          Share
        </Button>
      )}
    </LazyMenu>
  );
}
