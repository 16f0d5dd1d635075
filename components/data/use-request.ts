import { skipToken, useQuery, type UseQueryOptions } from "@tanstack/react-query";
import type { RequestInput, RequestName, RequestOutput } from "@/lib/actions/requests";
import type { Layout } from "@/lib/core/dataset/import";
import { unwrap, type Result } from "@/lib/core/errors";
import { TEAM_HEADER } from "@/lib/core/people/viewer";
import { useViewer } from "../shell/viewer";
import { unreachable } from "./use-action";

interface Extras {
  /** Reaches the use case as its input's `file`. */
  file?: Blob;
  /** The sheet and header row to read from `file`. */
  layout?: Layout;
  signal?: AbortSignal;
}

/** Calls one of the use cases in `REQUESTS`. */
export function useRequest() {
  const { teamId } = useViewer();

  return async <Name extends RequestName>(
    name: Name,
    input: Omit<RequestInput<Name>, "file">,
    { file, layout, signal }: Extras = {},
  ) => {
    const body = new FormData();
    body.set("input", JSON.stringify(input));
    if (file) body.set("file", file);
    if (layout) body.set("layout", JSON.stringify(layout));

    const url = `/api/console/${name}`;
    const headers = { [TEAM_HEADER]: teamId };
    const sending = file
      ? import("./send-file").then(({ sendFile }) => sendFile(url, headers, body, signal))
      : fetch(url, { method: "POST", headers, body, signal }).then((response) => response.json());
    const result: Result<RequestOutput<Name>> = await sending.catch(unreachable);
    return unwrap(result);
  };
}

type QueryOptions<Output> = Pick<
  UseQueryOptions<Output>,
  "refetchInterval" | "placeholderData" | "initialData" | "staleTime" | "gcTime"
>;

/** `useRequest` as a React Query query. It is disabled while the input is null. */
export function useRequestQuery<Name extends RequestName>(
  name: Name,
  input: RequestInput<Name> | null,
  options?: QueryOptions<RequestOutput<Name>>,
) {
  const request = useRequest();
  return useQuery<RequestOutput<Name>>({
    queryKey: [name, input],
    queryFn: input === null ? skipToken : ({ signal }) => request(name, input, { signal }),
    ...options,
  });
}
