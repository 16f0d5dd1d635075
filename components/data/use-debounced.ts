import { useEffect, useState } from "react";

export function useDebounced<T>(value: T, delayMs = 250): { value: T; isSettled: boolean } {
  const text = JSON.stringify(value);
  const [settled, setSettled] = useState(text);

  useEffect(() => {
    const timer = setTimeout(() => setSettled(text), delayMs);
    return () => clearTimeout(timer);
  }, [text, delayMs]);

  return { value: JSON.parse(settled) as T, isSettled: settled === text };
}
