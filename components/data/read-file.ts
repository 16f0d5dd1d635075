import { FILE_TOO_LARGE, MAX_FILE_BYTES } from "@/lib/core/dataset/import";
import { invalid } from "@/lib/core/errors";

/** A copy in memory, so that what is imported is what was previewed, even if the file changes on disk. */
export async function copyToMemory(file: File): Promise<File> {
  if (file.size > MAX_FILE_BYTES) throw invalid(FILE_TOO_LARGE);
  return new File([await file.arrayBuffer()], file.name);
}

export function baseName(fileName: string): string {
  return fileName.replace(/\.[^.]*?(\.gz)?$/i, "").slice(0, 100);
}
