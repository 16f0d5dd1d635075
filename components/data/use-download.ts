import { toast } from "sonner";
import type { DownloadInput, DownloadName } from "@/lib/actions/downloads";
import { messageOf, unwrap } from "@/lib/core/errors";
import { useViewer } from "../shell/viewer";
import { unreachable } from "./use-action";

/** Saves what one of the use cases in `DOWNLOADS` writes. The browser streams it to disk. */
export function useDownload() {
  const { teamId } = useViewer();

  return async <Name extends DownloadName>(name: Name, input: DownloadInput<Name>) => {
    const href = `/api/download/${name}?${new URLSearchParams({ teamId, input: JSON.stringify(input) })}`;
    const id = toast.loading("Preparing the file…");
    try {
      unwrap(await fetch(`${href}&check`).then((response) => response.json(), unreachable));
      Object.assign(document.createElement("a"), { href, download: "" }).click();
      toast.dismiss(id);
    } catch (error) {
      toast.error(messageOf(error), { id });
    }
  };
}
