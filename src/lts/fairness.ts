// What an edge's label says about fairness, in any language. There are two kinds of condition on a cycle.
// - A single bit says that the edge neglects something. Some edge of a fair cycle has it clear (generalised Büchi).
// - A pair is a request bit, with its grant bit just above it. A fair cycle that has the request has the grant too (Streett).

export function bitsOf(words: Int32Array): bigint {
  return words.reduceRight((bits, word) => (bits << 32n) | BigInt(word >>> 0), 0n);
}

/** The bits that all the labels of some edges have, and those that any has. */
export interface LabelSummary {
  readonly all: bigint;
  readonly any: bigint;
}

/** Judges cycles by their labels. */
export class Fairness {
  private readonly paired: bigint;

  /** `requests` has the lower bit of each pair. Every bit outside the pairs is a single one. */
  constructor(readonly requests: bigint = 0n) {
    this.paired = requests | (requests << 1n);
  }

  /** The single bits that every edge has. */
  unmet({ all }: LabelSummary): bigint {
    return all & ~this.paired;
  }

  /** The requests that are made and never granted. */
  passedOver({ any }: LabelSummary): bigint {
    return any & this.requests & ~(any >> 1n);
  }

  isFair(cycle: LabelSummary): boolean {
    return this.unmet(cycle) === 0n && this.passedOver(cycle) === 0n;
  }

  /** Whether an edge with this label would make up for something that a cycle lacks. */
  helps(cycle: LabelSummary, label: bigint): boolean {
    return (this.unmet(cycle) & ~label) !== 0n || ((this.passedOver(cycle) << 1n) & label) !== 0n;
  }
}
