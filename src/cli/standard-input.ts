// Standard input, read on demand. A simulation has nothing else to do while it waits, so the reads block.
import { readSync } from "node:fs";

const STDIN = 0;
const CHUNK_BYTES = 1 << 16;
const RETRY_MILLISECONDS = 10;
const NEWLINE = 10;

function readChunk(): Buffer {
  const buffer = Buffer.allocUnsafe(CHUNK_BYTES);
  for (;;) {
    try {
      return buffer.subarray(0, readSync(STDIN, buffer));
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      if (code === "EOF" || code === "EBADF") return Buffer.alloc(0);
      if (code !== "EAGAIN") throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, RETRY_MILLISECONDS);
    }
  }
}

export class StandardInput {
  private pending: Buffer = Buffer.alloc(0);

  /** Whatever has come. Empty at the end of the input. */
  chunk(): Buffer {
    const { pending } = this;
    this.pending = Buffer.alloc(0);
    return pending.length > 0 ? pending : readChunk();
  }

  /** With its newline. Empty at the end of the input. */
  line(): Buffer {
    const parts: Buffer[] = [];
    for (let chunk = this.chunk(); chunk.length > 0; chunk = this.chunk()) {
      const end = chunk.indexOf(NEWLINE) + 1;
      parts.push(end > 0 ? chunk.subarray(0, end) : chunk);
      if (end === 0) continue;
      this.pending = chunk.subarray(end);
      break;
    }
    return Buffer.concat(parts);
  }
}
