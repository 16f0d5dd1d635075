export const PAGE_SIZE = 50;

export const GRID_PAGE_SIZE = 100;

/** Pages count from 1. */
export function slicePage<T>(items: T[], page: number, size = PAGE_SIZE): T[] {
  return items.slice((page - 1) * size, page * size);
}

export const MAX_PAGE_SIZE = 200;

/** The page size of a runner's results. */
export const CARDS_ON_A_PAGE = 12;
