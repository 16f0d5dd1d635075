import { promisify } from "node:util";
import { constants, gzip } from "node:zlib";
import type { Case } from "@/lib/core/case/cases";
import { MAX_FILE_BYTES } from "@/lib/core/dataset/import";
import { invalid } from "@/lib/core/errors";
import { sum } from "@/lib/core/stats/moments";
import { MAX_DOCUMENT_BYTES } from "@/lib/core/suite/bundle";
import { stringifyJson } from "@/lib/core/values/json";
import { quote } from "@/lib/core/values/text";
import { shortenTrace } from "@/lib/engine/storable-results";
import type { Manifest } from "../journal/folder";
import { answerText, type Answered, type Journal, type Slot } from "../journal/journal";
import { baselineArm, isPairwise } from "../journal/pairs";

/** About how much JSON goes in one part. The server knows a part by its number, so a folder must always split alike. */
export const PART_LENGTH = 8 * 2 ** 20;

const LATER_CASES_LENGTH = 16 * 2 ** 20;

/** The server keeps a pairwise judge's series with the candidate alone. */
export const isUploaded = (manifest: Manifest, arm: number, series: number) =>
  !isPairwise(manifest.arms[arm]?.series[series]) || baselineArm(manifest, arm) !== undefined;

/** As JSON text: a case and, by arm, the attempts at it. */
interface CaseTexts {
  item: string;
  attempts: string[][];
}

const lengthOfList = (texts: string[]) => 1 + sum(texts.map(({ length }) => length + 1));

const lengthOf = ({ item, attempts }: CaseTexts) => item.length + sum(attempts.map(lengthOfList));

function shortAnswerText(answer: Answered): string {
  const trace = shortenTrace(answer.trace, "They are too large to upload. The result folder has them whole.");
  return answerText({ ...answer, trace });
}

/** Undefined if the part is too large for the server. */
async function pack(
  header: object,
  part: CaseTexts[],
  laterCases: string[] = [],
): Promise<Buffer | undefined> {
  if (sum(part.map(lengthOf)) > MAX_DOCUMENT_BYTES) return undefined;

  const list = (texts: string[] = []) => `[${texts.join()}]`;
  const byArm = part[0]?.attempts.map((_, arm) => list(part.map(({ attempts }) => list(attempts[arm]))));
  const cases = list(part.map(({ item }) => item));
  const text = `${JSON.stringify(header).slice(0, -1)},"cases":${cases},"laterCases":${list(laterCases)},"attempts":${list(byArm)}}`;
  const document = Buffer.from(text);
  if (document.length > MAX_DOCUMENT_BYTES) return undefined;

  for (const level of [constants.Z_BEST_SPEED, constants.Z_DEFAULT_COMPRESSION]) {
    // With room for all of it, the work is done in one go on another thread.
    const bytes = await promisify(gzip)(document, { level, chunkSize: MAX_FILE_BYTES });
    if (bytes.length <= MAX_FILE_BYTES) return bytes;
  }
  return undefined;
}

/** Gzipped documents. Each holds the header and some of the cases, with every arm's attempts at them. */
export async function* uploadParts(
  journal: Journal,
  cases: Case[],
  header: object,
): AsyncGenerator<{ bytes: Buffer; isLast: boolean }> {
  const needed = journal.neededCases();
  const caseText = (at: number) => stringifyJson(cases[needed[at] ?? at]);
  const textsOf = (at: number, write: (answer: Answered) => string): CaseTexts => ({
    item: caseText(at),
    attempts: journal.manifest.arms.map((_, arm) =>
      journal.slotsOf(arm, needed[at] ?? at).map((slot) => {
        const { grades, ...answer } = journal.answerOf(slot as Slot);
        return write({
          ...answer,
          grades: grades.filter((_, series) => isUploaded(journal.manifest, arm, series)),
        });
      }),
    ),
  });

  for (let [next, named] = [0, 0]; next < needed.length;) {
    const part: CaseTexts[] = [];
    for (let length = 0; next < needed.length && length < PART_LENGTH; next++) {
      const texts = textsOf(next, answerText);
      part.push(texts);
      length += lengthOf(texts);
    }

    // Each part with new cases makes a version of the dataset, so it brings those of the next parts too.
    const later: string[] = [];
    for (let at = next, length = 0; named < next && at < needed.length && length < LATER_CASES_LENGTH; at++) {
      const text = caseText(at);
      later.push(text);
      length += text.length;
    }
    const whole = await pack(header, part, later);
    named = Math.max(named, next + (whole ? later.length : 0));

    // Only a part's last case can make it too large.
    const bytes =
      whole ??
      (later.length > 0 ? await pack(header, part) : undefined) ??
      (await pack(header, part.with(-1, textsOf(next - 1, shortAnswerText))));
    if (!bytes) {
      throw invalid(
        `The outputs of the case ${quote(cases[needed[next - 1] ?? 0]?.id ?? "")} take more than 128 MiB, or 16 MiB compressed, so the run cannot be uploaded. It stays in ${journal.folder}.`,
      );
    }
    yield { bytes, isLast: next === needed.length };
  }
}
