import { type UseMutationOptions } from "@tanstack/react-query";
import { toast } from "sonner";
import type { Action } from "@/lib/actions/action";
import { AppError, unwrap } from "@/lib/core/errors";
import { useViewer } from "../shell/viewer";
import { useOnce } from "./use-once";

export function unreachable(): never {
  throw new AppError("unavailable", "Assay cannot be reached. Check that it is running, then try again.");
}

/** A server action as a function that gives its result, or throws its refusal. */
export function useAction<Input, Output>(action: Action<Input, Output>): (input: Input) => Promise<Output> {
  const { teamId } = useViewer();
  return async (input) => unwrap(await action(teamId, input).catch(unreachable));
}

/** A mutation that shows its failure in a toast, for a button or key with no field to show it beside. */
export function useToastMutation<Output, Input = void>(options: UseMutationOptions<Output, Error, Input>) {
  return useOnce<Output, Input>({
    ...options,
    onError(error, ...rest) {
      toast.error(error.message);
      return options.onError?.(error, ...rest);
    },
  });
}

/** `useToastMutation` for a server action. */
export function useActionButton<Input, Output>(
  action: Action<Input, Output>,
  onSuccess?: (output: Output, input: Input) => unknown,
) {
  return useToastMutation<Output, Input>({
    mutationFn: useAction(action),
    onSuccess: (output, input) => onSuccess?.(output, input),
  });
}
