import Decimal from "decimal.js";

/** Decimal arithmetic, in which 19.99 is a multiple of 0.01. It has more digits than any number that a check reads. */
export const ExactDecimal = Decimal.clone({ precision: 1000 });
