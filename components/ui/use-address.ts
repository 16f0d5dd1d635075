import { useQueryStates, type Options, type UseQueryStatesKeysMap, type Values } from "nuqs";

interface Settings<Params> extends Pick<Options, "shallow" | "startTransition"> {
  /** The parameter that names what is open in a sheet. Moving to another item there adds no history entry. */
  sheet?: keyof Params & string;
}

/** State that lives in the address, where Back undoes each step: a filter, a page, a search, an opened sheet. */
export function useAddress<Params extends UseQueryStatesKeysMap>(
  params: Params,
  { sheet, ...options }: Settings<Params> = {},
) {
  const [values, setValues] = useQueryStates(params, options);

  function change(part: { [Key in keyof Params]?: Values<Params>[Key] | null }, more?: Options) {
    // Read the URL itself, since `values` runs ahead of it while typing is debounced.
    const now = new URLSearchParams(location.search);
    const continuesStep = ["search", sheet].some(
      (key) => key && part[key] && now.has(key) && now.get(key) !== String(part[key]),
    );
    return setValues(part, { history: continuesStep ? "replace" : "push", ...more });
  }

  return [values, change] as const;
}
