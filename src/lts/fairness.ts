// What an edge's label says about fairness. Its first bits are the constraints that are false in the edge's source. Then each
// process has a bit for "could have moved and did not", and under strong fairness a second for "moved".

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
  /** Under strong fairness, the "moved" bit of every process. */
  private readonly moved: bigint = 0n;

  constructor(
    private readonly constraints: number,
    readonly strong: boolean,
    processes: number,
  ) {
    for (let process = 0; strong && process < processes; process++) this.moved |= this.neglectOf(process) << 1n;
  }

  neglectOf(process: number): bigint {
    return 1n << BigInt(this.constraints + (this.strong ? 2 * process : process));
  }

  /** The constraints that are never true, and the processes that can always move and never do. */
  unmet({ all }: LabelSummary): bigint {
    return all & ~this.moved;
  }

  /** Under strong fairness, the processes that can move at some point and never do. */
  passedOver({ any }: LabelSummary): bigint {
    return any & ((this.moved & ~any) >> 1n);
  }

  isFair(cycle: LabelSummary): boolean {
    return this.unmet(cycle) === 0n && this.passedOver(cycle) === 0n;
  }

  /** Whether an edge with this label would make up for something that a cycle lacks. */
  helps(cycle: LabelSummary, label: bigint): boolean {
    return (this.unmet(cycle) & ~label) !== 0n || ((this.passedOver(cycle) << 1n) & label) !== 0n;
  }
}
