import { toast } from "sonner";
import { formatCount, plural } from "@/lib/core/values/text";
import { PROGRESS_TYPE, type Progress } from "@/lib/core/web/progress";

/** A file that takes less shows nothing. */
const QUIET_MS = 700;

/** Posts a form that holds a file, shows how far that has come, and gives the reply. `fetch` tells nothing of an upload. */
export function sendFile(url: string, headers: Record<string, string>, body: FormData, signal?: AbortSignal) {
  const request = new XMLHttpRequest();
  const start = performance.now();
  let id: string | number | undefined;

  function show(text: string) {
    if (performance.now() - start > QUIET_MS) id = toast.loading(text, { id });
  }

  request.upload.onprogress = ({ loaded, total }) => {
    if (loaded < total) show(`Sending the file: ${Math.floor((100 * loaded) / total)}%`);
    else if (id !== undefined) show("Reading the file…");
  };
  request.onprogress = () => {
    const line = request.responseText.split("\n").at(-2);
    if (!line || request.getResponseHeader("content-type") !== PROGRESS_TYPE) return;
    const { stored, total } = JSON.parse(line) as Progress;
    show(`Stored ${formatCount(stored)} of ${plural(total, "row")}`);
  };

  return new Promise((resolve) => {
    signal?.throwIfAborted();
    signal?.addEventListener("abort", () => request.abort());
    request.onloadend = resolve;
    request.open("POST", url);
    for (const [name, value] of Object.entries({ ...headers, accept: PROGRESS_TYPE }))
      request.setRequestHeader(name, value);
    request.send(body);
  }).then(() => {
    if (id !== undefined) toast.dismiss(id);
    // A reply that was cut off has no result for its last line.
    return JSON.parse(request.responseText.split("\n").at(-1) ?? "");
  });
}
