// Takes the memory of an exact store for other use, piece by piece as its states are read for the last time.
import type { Slab } from "./sorted/page-pool.js";
import type { StateSet } from "./state-set.js";
import type { StateStore } from "./state-store.js";

/** The records are given up in about this many pieces. */
const PIECES = 64;

/** Nothing may be stored afterwards. */
export class Salvage {
  private spare: Slab[];
  private readonly recordsEnd: number;
  private givenBytes = 0;

  /** `set` is what reads the states. It is older than the store if a change of layout has failed. */
  constructor(
    private readonly store: StateStore,
    private readonly set: StateSet,
  ) {
    this.recordsEnd = 4 * set.records.recordOf(store.records.top);
    this.spare = store.records.resident.map(({ buffer, offset, bytes }) => {
      const start = Math.max(offset, this.recordsEnd);
      return { buffer, offset: start, bytes: offset + bytes - start };
    });
  }

  /** What has come free, now that no state below this number is needed. */
  below(state: number): Slab[] {
    const slabs = this.spare.splice(0);
    const end = Math.min(this.recordsEnd, 4 * this.set.records.recordOf(state));
    const bytes = end - this.givenBytes;
    if (bytes < this.recordsEnd / PIECES && end < this.recordsEnd) return slabs;
    slabs.push({ buffer: this.set.shared.records.memory.buffer, offset: this.givenBytes, bytes });
    this.givenBytes = end;
    return slabs;
  }

  rest(): Slab[] {
    return [...this.below(this.store.records.top), ...this.store.residentParts];
  }
}
