// Standard output and error. Writing to the descriptors saves loading Node's streams, and shows a closed pipe at once.
import { fstatSync, writeSync } from "node:fs";
import { type Style, styleFor } from "../report/style.js";

export const STDOUT = 1;
export const STDERR = 2;
type Descriptor = typeof STDOUT | typeof STDERR;

const BATCH_CHARACTERS = 1 << 16;
const FEW_BYTES = 1 << 12;
const RETRY_MILLISECONDS = 2;

export function isTerminal(descriptor: Descriptor): boolean {
  return fstatSync(descriptor).isCharacterDevice() && streamOf(descriptor).isTTY === true;
}

function streamOf(descriptor: Descriptor): NodeJS.WriteStream {
  return descriptor === STDOUT ? process.stdout : process.stderr;
}

export function wantsColour(descriptor: Descriptor = STDOUT): boolean {
  return !process.env.NO_COLOR && process.env.TERM !== "dumb" && isTerminal(descriptor);
}

/** The width in characters, or `undefined` if it is not a terminal. */
export function terminalWidth(descriptor: Descriptor = STDOUT): number | undefined {
  return (isTerminal(descriptor) && streamOf(descriptor).columns) || undefined;
}

export function styleOf(descriptor: Descriptor = STDOUT): Style {
  return styleFor(wantsColour(descriptor), terminalWidth(descriptor));
}

let hasWritten = false;

/** Whether anything has gone to standard output, or failed to. */
export const hasOutput = (): boolean => hasWritten;

/** Gives false if the pipe has been closed. */
function writeFully(descriptor: Descriptor, text: string | Uint8Array): boolean {
  const bytes = typeof text === "string" ? Buffer.from(text) : text;
  hasWritten ||= descriptor === STDOUT && bytes.length > 0;
  for (let written = 0; written < bytes.length; ) {
    try {
      written += writeSync(descriptor, bytes, written);
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      if (code === "EPIPE" || code === "ECONNRESET") return false;
      if (code !== "EAGAIN") throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, RETRY_MILLISECONDS);
    }
  }
  return true;
}

/** Buffered standard output. Call `flush` at the end, and before waiting for input. */
export class Output {
  /** Set once the pipe is closed, as after `| head`. Later text is dropped, so a loop that prints should stop. */
  closed = false;
  private pending = "";

  write(text: string): void {
    this.pending += text;
    if (this.pending.length >= BATCH_CHARACTERS) this.flush();
  }

  /** The bytes must be whole UTF-8 characters. A short run is buffered, to save a system call. */
  writeBytes(bytes: Uint8Array): void {
    if (bytes.length < FEW_BYTES) this.write(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString());
    else {
      this.flush();
      this.closed ||= !writeFully(STDOUT, bytes);
    }
  }

  line(text = ""): void {
    this.write(`${text}\n`);
  }

  flush(): void {
    const { pending } = this;
    this.pending = "";
    this.closed ||= !writeFully(STDOUT, pending);
  }
}

export function writeOutput(text: string): void {
  writeFully(STDOUT, text);
}

export function writeError(text: string): void {
  try {
    writeFully(STDERR, text);
  } catch {
    // There is nowhere left to report it.
  }
}
