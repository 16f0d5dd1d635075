import type { KeyboardEvent } from "react";

/** For a form's `onKeyDown`. Enter that is held down would send the form again and again. */
export function ignoreHeldEnter(event: KeyboardEvent): void {
  if (event.key === "Enter" && event.repeat && !(event.target instanceof HTMLTextAreaElement))
    event.preventDefault();
}
