const LINE_FEED = 10;

/** Where a line lies in its file, in bytes. */
export type ByteRange = [start: number, length: number];

/** Yields each complete line with its position. Anything after the last line end is an interrupted write. */
export async function* linesOfBytes(
  chunks: AsyncIterable<Buffer>,
): AsyncGenerator<[line: string, span: ByteRange]> {
  let parts = [] as Buffer[];
  let start = 0;
  for await (const chunk of chunks) {
    let from = 0;
    for (let end = chunk.indexOf(LINE_FEED); end !== -1; end = chunk.indexOf(LINE_FEED, from)) {
      const line = Buffer.concat([...parts, chunk.subarray(from, end)]);
      yield [line.toString(), [start, line.length]];
      [parts, start, from] = [[], start + line.length + 1, end + 1];
    }
    parts.push(chunk.subarray(from));
  }
}
