"use client";

import { parseAsString } from "nuqs";
import { type OptionItem, Select } from "./inputs";
import { useAddress } from "./use-address";

interface Props {
  param: string;
  label: string;
  value: string;
  options: OptionItem[];
  className?: string;
}

/** A choice that lives in the address, and that the server reads. */
export function ParamSelect({ param, label, value, options, className }: Props) {
  const [params, setParams] = useAddress({ [param]: parseAsString, page: parseAsString }, { shallow: false });
  return (
    <Select
      aria-label={label}
      className={className}
      value={params[param] ?? value}
      onValue={(value) => setParams({ [param]: value, page: null })}
      items={options}
    />
  );
}
