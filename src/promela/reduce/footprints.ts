// Gives each conflicting cell a bit, and turns accesses into masks of those bits.

import { type Access, CELLS } from "../analysis/accesses.js";
import { keyOf } from "../analysis/queries.js";
import type { Expression, Variable } from "../model/model.js";
import { withOperands } from "../model/traverse.js";
import { type Footprint, type IndexedAccess, MAX_FOOTPRINT_WORDS } from "./reductions.js";

const BITS = 32 * MAX_FOOTPRINT_WORDS;
const MASK = 2n ** BigInt(BITS) - 1n;
/** An indexed access costs instructions in every state. Those past this limit count as accessing all their possible cells. */
const MAX_INDEXED = 48;
const PLAIN_KINDS: readonly Expression["kind"][] = ["constant", "variable", "unary", "binary", "conditional", "pid"];

/**
 * A footprint as one number, so that a union is an `|`. From the lowest bit: reads, writes, then a bit for each
 * indexed access of a `FootprintPacker`.
 */
export type Packed = bigint;

const bitsOf = (mask: bigint): number[] => [...mask.toString(2)].reverse().flatMap((digit, bit) => (digit === "1" ? [bit] : []));

export function areDependent(first: Packed, second: Packed): boolean {
  const [firstWrites, secondWrites] = [first, second].map((packed) => (packed >> BigInt(BITS)) & MASK);
  return ((firstWrites & (second | secondWrites)) | (secondWrites & first)) !== 0n;
}

export function writesTo(packed: Packed, reads: Packed): boolean {
  return ((packed >> BigInt(BITS)) & MASK & reads) !== 0n;
}

/** Where there are too few bits, cells share one. That only makes more steps look dependent. */
export class BitMap {
  readonly words: number;
  /** By resource, then by cell. */
  private readonly bits = new Map<string, bigint[]>();
  private readonly masks = new Map<string, bigint>();

  constructor(conflicting: readonly Access[]) {
    const shapes = new Map<string, { readonly sets: Set<bigint>; indexed: bigint }>();
    for (const { resource, cells, index } of conflicting) {
      const shape = shapes.get(resource) ?? { sets: new Set(), indexed: 0n };
      shapes.set(resource, shape);
      shape.sets.add(cells);
      if (index) shape.indexed |= cells;
    }
    // Cells that are always accessed together need only one bit.
    const classes = [...shapes].map(([resource, { sets, indexed }]) => {
      const numbers = new Map<string, number>();
      const byCell = Array.from({ length: CELLS }, (_, cell) => {
        const has = (cells: bigint): number => Number((cells >> BigInt(cell)) & 1n);
        const key = has(indexed) ? `cell ${cell}` : [...sets].map(has).join("");
        if (!has(indexed) && !key.includes("1")) return -1;
        numbers.set(key, numbers.get(key) ?? numbers.size);
        return numbers.get(key) ?? -1;
      });
      return { resource, byCell, count: numbers.size };
    });
    let widest = CELLS;
    const total = (): number => classes.reduce((sum, { count }) => sum + Math.min(count, widest), 0);
    while (widest > 1 && total() > BITS) widest--;
    let next = 0;
    for (const { resource, byCell, count } of classes) {
      this.bits.set(
        resource,
        byCell.map((number) => (number < 0 ? 0n : 1n << BigInt((next + (number % widest)) % BITS))),
      );
      next += Math.min(count, widest);
    }
    this.words = Math.max(1, Math.ceil(Math.min(next, BITS) / 32));
  }

  /** The bit of each cell, or zero for a cell that the access cannot touch. */
  bitsOf({ resource, cells }: Access): bigint[] {
    return (this.bits.get(resource) ?? []).map((bit, cell) => ((cells >> BigInt(cell)) & 1n ? bit : 0n));
  }

  /** The footprint of an access, with every cell that it may touch. */
  anyOf(access: Access): Packed {
    const key = `${access.resource} ${access.cells}`;
    const mask = this.masks.get(key) ?? this.bitsOf(access).reduce((all, bit) => all | bit, 0n);
    this.masks.set(key, mask);
    return access.writes ? mask << BigInt(BITS) : mask;
  }
}

/** Packs the footprints of one proctype. */
export class FootprintPacker {
  private readonly indexed: IndexedAccess[] = [];
  private readonly numbers = new Map<string, number>();
  private readonly unpacked = new Map<Packed, Footprint>();

  constructor(private readonly map: BitMap) {}

  /** An index is evaluated in the current state only if its variables are `steady`, which means unchanged until the access. */
  pack(accesses: readonly Access[], steady: (variable: Variable) => boolean): Packed {
    return accesses.reduce((packed, access) => packed | this.packOne(access, steady), 0n);
  }

  private packOne(access: Access, steady: (variable: Variable) => boolean): Packed {
    const { resource, writes, cells, index } = access;
    const isKnown = (part: Expression): boolean =>
      PLAIN_KINDS.includes(part.kind) && (part.kind !== "variable" || steady(part.reference.variable));
    if (!index || !withOperands([index]).every(isKnown)) return this.map.anyOf(access);
    const key = `${resource} ${writes} ${cells} ${keyOf(index)}`;
    if (!this.numbers.has(key) && this.indexed.length < MAX_INDEXED) {
      this.numbers.set(key, this.indexed.length);
      const bits = this.map.bitsOf(access);
      this.indexed.push({ writes, index, bits: access.cellById?.map((cell) => bits[cell]) ?? bits });
    }
    const number = this.numbers.get(key);
    return number === undefined ? this.map.anyOf(access) : 1n << BigInt(2 * BITS + number);
  }

  unpack(packed: Packed): Footprint {
    const footprint = this.unpacked.get(packed) ?? {
      reads: packed & MASK,
      writes: (packed >> BigInt(BITS)) & MASK,
      indexed: bitsOf(packed >> BigInt(2 * BITS)).map((number) => this.indexed[number]),
    };
    this.unpacked.set(packed, footprint);
    return footprint;
  }
}
