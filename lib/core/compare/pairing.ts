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
  // Usually both arms have the same cases in the same order, so only those after the first mismatch are looked up.
  const parting = candidate.findIndex(({ caseId }, index) => caseId !== baseline[index]?.caseId);
  const inStep = parting === -1 ? candidate.length : parting;
  const unpaired = new Map(baseline.slice(inStep).map((item) => [item.caseId, item]));

  for (const [index, item] of candidate.entries()) {
    const other = index < inStep ? baseline[index] : unpaired.get(item.caseId);
    if (index >= inStep) unpaired.delete(item.caseId);
    if (!other) pairing.onlyCandidate.push(item);
    else if (other.contentHash === item.contentHash) pairing.paired.push([other, item]);
    else pairing.revised.push([other, item]);
  }

  pairing.onlyBaseline = [...unpaired.values()];
  return pairing;
}
