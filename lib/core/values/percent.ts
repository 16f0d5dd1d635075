// Forms show a share as a percentage. Rounding keeps 0.07 from becoming 7.000000000000001.

export const toShare = (percent: number) => Number((percent / 100).toPrecision(12));

export const toPercent = (share: number) => Number((share * 100).toPrecision(12));
