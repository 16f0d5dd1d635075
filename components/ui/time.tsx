"use client";

import { useHydrated } from "../data/use-hydrated";

/** Formats in UTC on the server, which cannot know the reader's time zone, and in local time once hydrated. */
export function useTimeFormat(): (time: Date | string, options?: Intl.DateTimeFormatOptions) => string {
  const timeZone = useHydrated() ? undefined : "UTC";
  return (time, options) =>
    new Date(time)
      .toLocaleString("en-US", {
        month: "short",
        day: "numeric",
        year: "numeric",
        hour: "2-digit",
        minute: "2-digit",
        hourCycle: "h23",
        timeZone,
        ...options,
      })
      .replace(" at ", ", ");
}

export function Time({ value }: { value: Date | string }) {
  return <time dateTime={new Date(value).toISOString()}>{useTimeFormat()(value)}</time>;
}
