export function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

export function mean(values: readonly number[]): number {
  return sum(values) / values.length;
}

/** The sample standard deviation, which needs two values. */
export function standardDeviation(values: readonly number[]): number {
  const centre = mean(values);
  return Math.sqrt(sum(values.map((value) => (value - centre) ** 2)) / (values.length - 1));
}

export function extent(values: readonly number[]): [min: number, max: number] {
  return [
    values.reduce((a, b) => Math.min(a, b), Infinity),
    values.reduce((a, b) => Math.max(a, b), -Infinity),
  ];
}

/** Equal but for rounding, as 2/3 − 1/3 and 1/3 − 0 are. */
export function nearlyEqual(a: number, b: number): boolean {
  return Math.abs(a - b) <= 1e-12 * Math.max(Math.abs(a), Math.abs(b));
}

export function hasSpread(values: readonly number[]): boolean {
  return !nearlyEqual(...extent(values));
}

export const dot = (a: number[], b: number[]) => sum(a.map((value, index) => value * (b[index] ?? 0)));
