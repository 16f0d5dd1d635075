import { createLoader, createParser, parseAsBoolean, parseAsString } from "nuqs/server";

const parseAsPage = createParser({
  parse: (text) => (/^[1-9]\d{0,5}$/.test(text) ? Number(text) : null),
  serialize: String,
});

export const PAGE_PARAMS = { search: parseAsString.withDefault(""), page: parseAsPage.withDefault(1) };

export const LIST_PARAMS = { ...PAGE_PARAMS, archived: parseAsBoolean.withDefault(false) };

export const loadListParams = createLoader(LIST_PARAMS);
