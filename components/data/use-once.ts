import { replaceEqualDeep, useMutation, type UseMutationOptions } from "@tanstack/react-query";
import { useState } from "react";

/**
 * A mutation that ignores a call while one with the same input is running. A disabled button is not enough: it may
 * render after the second press, and a shortcut has no button.
 */
export function useOnce<Output, Input = void>(options: UseMutationOptions<Output, Error, Input>) {
  const { mutateAsync, ...mutation } = useMutation(options);
  const [underWay] = useState(() => new Set<Input>());

  function mutate(input: Input): void {
    if ([...underWay].some((other) => replaceEqualDeep(other, input) === other)) return;
    underWay.add(input);
    const release = () => underWay.delete(input);
    // A failure is already in `error` and has gone to `onError`, so it is not thrown again.
    mutateAsync(input).then(release, release);
  }

  return { ...mutation, mutate };
}
