import { isRate, type Definition } from "../score/scores";
import { plural } from "./text";

const MINUS = "−";

function fixed(value: number, digits: number): string {
  const text = Math.abs(value).toLocaleString("en-US", {
    minimumFractionDigits: digits,
    maximumFractionDigits: digits,
  });
  return value < 0 && /[1-9]/.test(text) ? MINUS + text : text;
}

/** Enough decimals that a value which is not zero never reads as zero. */
function decimalsFor(value: number, least: number): number {
  return value === 0 ? least : Math.min(6, Math.max(least, -Math.floor(Math.log10(Math.abs(value)))));
}

export function formatNumber(value: number): string {
  return value.toLocaleString("en-US", { maximumFractionDigits: decimalsFor(value, 2) }).replace("-", MINUS);
}

export function formatPercent(share: number): string {
  const percent = share * 100;
  return `${fixed(percent, Math.max(decimalsFor(percent, 1), decimalsFor(100 - percent, 1)))}%`;
}

/** A series' figure: a percentage where the definition has passes, otherwise a plain mean. */
export function formatFigure(value: number | null, definition: Definition): string {
  if (value === null) return "—";
  return isRate(definition) ? formatPercent(value) : formatNumber(value);
}

/** A difference of figures without its unit: percentage points for a rate. */
export function formatDelta(value: number, definition: Definition, decimals = 1): string {
  const scaled = isRate(definition) ? value * 100 : value;
  return fixed(scaled, decimalsFor(scaled, isRate(definition) ? decimals : 2));
}

export function formatSignedDelta(value: number, definition: Definition, decimals?: number): string {
  return (value > 0 ? "+" : "") + formatDelta(value, definition, decimals);
}

export function formatUsd(amount: number | null): string {
  if (amount === null) return "Unknown";
  return `$${fixed(amount, amount > 0 && amount < 0.1 ? decimalsFor(amount, 2) + 1 : 2)}`;
}

export function formatDuration(ms: number): string {
  return ms < 1000 ? `${Math.round(ms)} ms` : `${fixed(ms / 1000, 1)} s`;
}

/** Formats a coefficient such as kappa or alpha. */
export function formatCoefficient(value: number | null): string {
  return value === null ? "—" : fixed(value, 3);
}

/** Takes a month such as 2027-01. */
export function formatMonth(month: string): string {
  return new Date(month).toLocaleString("en-US", { month: "long", year: "numeric", timeZone: "UTC" });
}

export function formatBytes(bytes: number): string {
  if (bytes < 2 ** 10) return plural(bytes, "byte");
  return bytes < 2 ** 20
    ? `${Math.round(bytes / 2 ** 10)} KiB`
    : `${Number((bytes / 2 ** 20).toFixed(1))} MiB`;
}

/** Such as "61.0% to 72.4%". */
export const formatRange = (shares: readonly number[]) => shares.map(formatPercent).join(" to ");

/** What follows a difference of figures. */
export const deltaUnit = (definition: Definition) => (isRate(definition) ? " points" : "");
