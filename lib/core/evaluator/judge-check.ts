/** Under this many labels, a judge's agreement with people is known only to within about 17 points. */
export const ENOUGH_LABELS = 30;

/** Following Landis and Koch, whose "moderate" agreement begins above this kappa. */
export const WEAK_KAPPA = 0.4;

/** How far people have checked a judge's version. */
export interface JudgeCheck {
  /** How many outputs people have labelled. Counting stops at `ENOUGH_LABELS`. */
  labelled: number;
  /** The judge has enough labels, and agrees with them too little to be relied on. */
  disagrees: boolean;
}

/** A warning about a judge, worded for a badge and to follow its name. Null if there is none. */
export function judgeWarning(check: JudgeCheck | undefined) {
  if (check?.disagrees)
    return {
      word: "unreliable",
      label: "Judge disagrees with people",
      clause: "agrees with people too little to be relied on. Its Calibration tab shows where.",
    };
  if (!check || check.labelled >= ENOUGH_LABELS) return null;
  return {
    word: "unchecked",
    label: check.labelled === 0 ? "Unchecked judge" : `Judge checked on only ${check.labelled}`,
    clause: `people have ${check.labelled === 0 ? "never" : "hardly"} checked, so it may not match their view.`,
  };
}
