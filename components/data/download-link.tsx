import { Download } from "lucide-react";
import type { ReactNode } from "react";
import type { DownloadInput, DownloadName } from "@/lib/actions/downloads";
import { useViewer } from "../shell/viewer";
import { buttonClass } from "../ui/button";

/** Saves what one of the use cases in `DOWNLOADS` writes. */
export function DownloadLink<Name extends DownloadName>({
  name,
  input,
  children,
}: {
  name: Name;
  input: DownloadInput<Name>;
  children: ReactNode;
}) {
  const query = new URLSearchParams({ teamId: useViewer().teamId, input: JSON.stringify(input) });
  return (
    <a download href={`/api/download/${name}?${query}`} className={buttonClass("secondary", true)}>
      <Download aria-hidden /> {children}
    </a>
  );
}
