"use client";

import { useRouter } from "next/navigation";
import { useEffect } from "react";

/** Has the server read the page again every few seconds, for as long as this is rendered. */
export function AutoRefresh() {
  const router = useRouter();
  useEffect(() => {
    const timer = setInterval(() => !document.hidden && router.refresh(), 3000);
    return () => clearInterval(timer);
  }, [router]);
  return null;
}
