export const PAGE_SIZE = 50;

/** How many rows the dataset editor loads at a time. */
export const GRID_PAGE_SIZE = 100;
