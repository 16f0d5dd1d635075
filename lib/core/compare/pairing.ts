interface Identity {
  caseId: string;
  contentHash: string;
}

export interface Pairing<T> {
  paired: [baseline: T, candidate: T][];
  /** The same id on both sides, with another input, expectation or spec. */
  revised: [baseline: T, candidate: T][];
  onlyBaseline: T[];
  onlyCandidate: T[];
}

export function pairCases<T extends Identity>(baseline: readonly T[], candidate: readonly T[]): Pairing<T> {
  const pairing: Pairing<T> = { paired: [], revised: [], onlyBaseline: [], onlyCandidate: [] };
  const unpaired = new Map(baseline.map((item) => [item.caseId, item]));

  for (const item of candidate) {
    const other = unpaired.get(item.caseId);
    unpaired.delete(item.caseId);
    if (!other) pairing.onlyCandidate.push(item);
    else if (other.contentHash === item.contentHash) pairing.paired.push([other, item]);
    else pairing.revised.push([other, item]);
  }

  pairing.onlyBaseline = [...unpaired.values()];
  return pairing;
}
