// Text built as UTF-8. For millions of short lines, that is several times faster than joining strings and encoding them.
const BATCH_BYTES = 1 << 16;
const ZERO = 48;
const SPACE = 32;
const MINUS = 45;
/** Up to this many bytes, a loop copies faster than `set`. */
const SHORT = 16;

const encoder = new TextEncoder();

export function utf8(text: string): Uint8Array {
  return encoder.encode(text);
}

export class ByteWriter {
  private readonly buffer = new Uint8Array(BATCH_BYTES);
  private length = 0;

  /** The bytes that `write` gets are only valid during the call. */
  constructor(private readonly write: (bytes: Uint8Array) => void) {}

  flush(): void {
    if (this.length > 0) this.write(this.buffer.subarray(0, this.length));
    this.length = 0;
  }

  bytes(bytes: Uint8Array): void {
    const { buffer } = this;
    const count = bytes.length;
    if (this.length + count > BATCH_BYTES) this.flush();
    if (count > BATCH_BYTES) {
      this.write(bytes);
      return;
    }
    const at = this.length;
    if (count > SHORT) buffer.set(bytes, at);
    else for (let index = 0; index < count; index++) buffer[at + index] = bytes[index];
    this.length = at + count;
  }

  /** Gives false, and writes nothing, unless it is all printable ASCII. */
  printable(text: string): boolean {
    if (this.length + text.length > BATCH_BYTES) return false;
    for (let index = 0; index < text.length; index++) {
      const code = text.charCodeAt(index);
      if (code < SPACE || code > 126) return false;
      this.buffer[this.length + index] = code;
    }
    this.length += text.length;
    return true;
  }

  /** Padded on the left to `width`. */
  integer(value: number, width = 0): void {
    if ((value | 0) !== value) {
      this.bytes(utf8(String(value).padStart(width)));
      return;
    }
    let rest = Math.abs(value) >>> 0;
    let digits = value < 0 ? 2 : 1;
    for (let power = 10; power <= rest; power *= 10) digits++;
    const count = Math.max(digits, width);
    if (this.length + count > BATCH_BYTES) this.flush();
    const { buffer, length: start } = this;
    let at = start + count;
    do {
      const higher = (rest / 10) >>> 0;
      buffer[--at] = ZERO + rest - 10 * higher;
      rest = higher;
    } while (rest > 0);
    if (value < 0) buffer[--at] = MINUS;
    while (at > start) buffer[--at] = SPACE;
    this.length = start + count;
  }
}
