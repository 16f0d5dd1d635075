import {
  closeSync,
  createReadStream,
  fdatasync,
  ftruncateSync,
  openSync,
  readSync,
  writeSync,
} from "node:fs";
import { promisify } from "node:util";
import { linesOfBytes, type ByteRange } from "@/lib/files/lines";

const syncData = promisify(fdatasync);

export const linesIn = (file: string) => linesOfBytes(createReadStream(file, { highWaterMark: 2 ** 20 }));

const BUFFER_BYTES = 2 ** 20;

/** A file that grows by whole lines. */
export class LineFile {
  readonly #descriptor: number;
  readonly #buffer = Buffer.allocUnsafe(BUFFER_BYTES);
  #buffered = 0;
  #size: number;

  /** Truncates the file to its first `size` bytes. */
  constructor(file: string, size: number) {
    this.#descriptor = openSync(file, "a+");
    ftruncateSync(this.#descriptor, size);
    this.#size = size;
  }

  add(line: string): ByteRange {
    // A character takes at most three bytes. Counting them first would take as long as writing them.
    const mostBytes = 3 * line.length + 1;
    if (mostBytes > BUFFER_BYTES - this.#buffered) this.flush();

    let length: number;
    if (mostBytes > BUFFER_BYTES) length = this.#write(Buffer.from(line));
    else this.#buffered += length = this.#buffer.write(line, this.#buffered);
    this.#buffered += this.#buffer.write("\n", this.#buffered);

    const span: ByteRange = [this.#size, length];
    this.#size += length + 1;
    return span;
  }

  #write(bytes: Buffer): number {
    for (let done = 0; done < bytes.length;) done += writeSync(this.#descriptor, bytes, done);
    return bytes.length;
  }

  flush(): void {
    const bytes = this.#buffer.subarray(0, this.#buffered);
    this.#buffered = 0;
    this.#write(bytes);
  }

  sync(): Promise<void> {
    this.flush();
    return syncData(this.#descriptor);
  }

  close(): void {
    this.flush();
    closeSync(this.#descriptor);
  }
}

export function readLine(descriptor: number, [start, length]: ByteRange): string {
  const bytes = Buffer.allocUnsafe(length);
  readSync(descriptor, bytes, 0, length, start);
  return bytes.toString();
}
