import { copyWords } from "../../lts/vectors.js";

/** Small, since one state that is kept keeps its whole slab. */
const SLAB_WORDS = 2 ** 10;

/** Cuts short arrays from shared buffers. A buffer of its own costs a state more than all the work of finding it. */
export class Slabs {
  private buffer = new ArrayBuffer(0);
  private usedBytes = 0;
  private freeWords = 0;

  copy(words: Int32Array, from: number, length: number): Int32Array {
    const copy = this.allocate(length);
    copyWords(words, from, copy, 0, length);
    return copy;
  }

  allocate(length: number): Int32Array {
    if (length > SLAB_WORDS / 4) return new Int32Array(length);
    if (length > this.freeWords) {
      this.buffer = new ArrayBuffer(4 * SLAB_WORDS);
      this.usedBytes = 0;
      this.freeWords = SLAB_WORDS;
    }
    const array = new Int32Array(this.buffer, this.usedBytes, length);
    this.usedBytes += 4 * length;
    this.freeWords -= length;
    return array;
  }
}
