import { INT_MIN } from "../../wasm/code.js";
import type { Range } from "../analysis/intervals.js";
import { MAX_PROCESSES, type Proctype, type Statement } from "../model/model.js";
import { addCoverage, type Coverage, type CoverageAreas, coverageIn } from "./coverage.js";
import type { Quantity } from "./layout/quantities.js";
import type { System } from "./system.js";

export interface Truncation {
  readonly statement: Statement;
  readonly value: number;
  readonly quantity: Quantity;
}

/** What generated code has put on record in a memory. */
export class Profile {
  constructor(
    private readonly system: System,
    private readonly memory: WebAssembly.Memory,
  ) {}

  get areas(): CoverageAreas {
    const { addresses, model } = this.system;
    return { executed: addresses.executed, truncated: addresses.truncated, statements: model.statements.length };
  }

  get coverage(): Coverage {
    return coverageIn(this.memory, this.areas);
  }

  private get executedFlags(): Uint8Array {
    return new Uint8Array(this.memory.buffer, this.system.addresses.executed, this.system.model.statements.length);
  }

  executed(): ReadonlySet<Statement> {
    const flags = this.executedFlags;
    // What a stored state leads to, the states that it stands for lead to the images of.
    const images = this.system.reductions.symmetry?.statements.filter((alike) => alike.some(({ id }) => flags[id])) ?? [];
    return new Set([...this.system.model.statements.filter(({ id }) => flags[id]), ...images.flat()]);
  }

  truncations(): Truncation[] {
    const { model, quantities } = this.system;
    return this.coverage.truncated.flatMap(([id, value, key]) => {
      const quantity = quantities.all.find((own) => own.key === key);
      return quantity ? [{ statement: model.statements[id], value, quantity }] : [];
    });
  }

  absorb(coverage: Coverage): void {
    addCoverage(this.memory, this.areas, coverage);
  }

  private get rangeWords(): Uint32Array {
    return new Uint32Array(this.memory.buffer, this.system.addresses.rangesSeen, 2 * this.system.quantities.keys);
  }

  /** Widens the ranges to take in those of another memory. */
  absorbRanges(other: Profile): void {
    const [own, more] = [this.rangeWords, other.rangeWords];
    for (let word = 0; word < own.length; word++) if (more[word] > own[word]) own[word] = more[word];
  }

  /** The two words hold the unsigned maxima of the biased value and of its complement, so that zeroes mean "none". */
  rangeSeen(key: number): Range | undefined {
    const words = new Int32Array(this.memory.buffer, this.system.addresses.rangesSeen + 8 * key, 2);
    return words[0] === 0 && words[1] === 0 ? undefined : { min: ~words[1] ^ INT_MIN, max: words[0] ^ INT_MIN };
  }

  /** By pid. There are gaps where only a kernel has made a process. */
  processesSeen(): Proctype[][] {
    const { addresses, model } = this.system;
    const flags = new Uint8Array(this.memory.buffer, addresses.processesSeen, MAX_PROCESSES * model.proctypes.length);
    const slots: Proctype[][] = [];
    for (let at = flags.indexOf(1); at >= 0; at = flags.indexOf(1, at + 1)) {
      const pid = at % MAX_PROCESSES;
      slots[pid] = [...(slots[pid] ?? []), model.proctypes[Math.floor(at / MAX_PROCESSES)]];
    }
    return Array.from(slots, (seen) => seen ?? []);
  }
}
