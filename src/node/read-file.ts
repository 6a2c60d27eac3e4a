import { closeSync, fstatSync, openSync, readFileSync, readSync } from "node:fs";

/** A file's text, or the start of it. It may be a pipe, or a device that never ends. */
export function readAtMost(path: string, bytes: number): string {
  const descriptor = openSync(path, "r");
  try {
    const status = fstatSync(descriptor);
    if (status.isFile() && status.size <= bytes) return readFileSync(descriptor, "utf8");
    const buffer = Buffer.allocUnsafe(bytes);
    let length = 0;
    while (length < bytes) {
      const count = readSync(descriptor, buffer, length, bytes - length, null);
      if (count === 0) break;
      length += count;
    }
    return buffer.toString("utf8", 0, length);
  } finally {
    closeSync(descriptor);
  }
}
