import { formatFigure, formatPercent } from "@/lib/core/values/format";
import { listOf, quote } from "@/lib/core/values/text";
import { describeChanges, type Settings } from "../audit/describe-changes";
import type { PublishGateView } from "./find-gate";

function settingsOf(gate: PublishGateView) {
  const { series, definition, datasetName, minCoverage, floor, notWorse, ignore } = gate;
  const source = series.evaluatorVersion ? `version ${series.evaluatorVersion}` : series.sourceKind;
  return {
    "the score": `${quote(series.name)} (${source})`,
    "the dataset": quote(datasetName),
    "the cases scored": formatPercent(minCoverage),
    "the floor": floor === null ? undefined : formatFigure(floor, definition),
    "“not worse than live”": notWorse ? "on" : "off",
    "the ignored scores": listOf(ignore.map(quote)) || undefined,
  } satisfies Settings;
}

/** All that a gate asks for, for the audit log. */
export function describeGate(gate: PublishGateView): string {
  return listOf(
    Object.entries(settingsOf(gate)).flatMap(([name, value]) => (value ? `${name} ${value}` : [])),
  );
}

export function describeGateChanges(before: PublishGateView, after: PublishGateView): string[] {
  return describeChanges(settingsOf(before), settingsOf(after));
}
