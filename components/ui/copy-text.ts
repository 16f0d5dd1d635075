import { toast } from "sonner";

export async function copyText(text: string, done: string): Promise<void> {
  try {
    await navigator.clipboard.writeText(text);
    toast(done);
  } catch {
    // Browsers block the clipboard on pages that are not served over HTTPS.
    toast("This page cannot reach the clipboard. Select the text, and copy it from here.", {
      description: text,
      duration: Infinity,
      closeButton: true,
      classNames: { description: "max-h-64 overflow-auto whitespace-pre-wrap wrap-anywhere select-all" },
    });
  }
}
