// How a check's states and labels look to a search.
// A label has the bits of the model's constraints, then those of the claim's premises, and then a group for each pid:
// the process's own bit or pair, and one for each option that it may have to be fair to.
import { Fairness } from "../../lts/fairness.js";
import type { VectorLayout } from "../../lts/next-state.js";
import { memoize } from "../../text/memoize.js";
import { type CheckConfig, followsProcesses, premisesIn } from "../analysis/check-config.js";
import type { Constraint, FairOption } from "../model/model.js";
import { LABEL_WORDS, possibleSlots } from "./layout/unpacked.js";
import type { System } from "./system.js";

export function hasLabels(config: CheckConfig): boolean {
  return config.fair || config.constrained === true || config.fairOptions === true || premisesIn(config).length > 0;
}

const widthOf = (constraints: readonly Constraint[]): number =>
  constraints.reduce((sum, { request }) => sum + (request ? 2 : 1), 0);

/** Each constraint with its first bit. */
export function placed(constraints: readonly Constraint[], first: number): (readonly [Constraint, number])[] {
  return constraints.map((constraint, index) => [constraint, first + widthOf(constraints.slice(0, index))]);
}

const processWidthOf = ({ fair, strongFair = false }: CheckConfig): number => Number(fair) + Number(strongFair);

/** Where the bits of a label lie. The offsets leave out the processes' own bits, since a check decides how many those are. */
export class LabelBits {
  readonly firstPremise: number;
  /** For each pid, and for the one after the last: where its group starts. */
  readonly groupOffsets: readonly number[];
  /** For each option, by pid: its first bit, or -1 if that process cannot have it. */
  readonly optionOffsets: ReadonlyMap<FairOption, readonly number[]>;
  /** How many processes a label has room for. */
  readonly processes: number;

  constructor(private readonly system: System) {
    const { fairness, fairOptions } = system.model;
    const slots = possibleSlots(system);
    const optionOffsets = new Map(fairOptions.map((option) => [option, slots.map(() => -1)]));
    this.firstPremise = widthOf(fairness);
    let next = this.firstPremise + Math.max(0, ...system.claims.map(({ automaton }) => widthOf(automaton.premises ?? [])));
    const groupOffsets = [next];
    for (const [pid, proctypes] of slots.entries()) {
      for (const [option, offsets] of optionOffsets) {
        if ((option.pid ?? pid) !== pid || !proctypes.some(({ id }) => id === option.proctype)) continue;
        offsets[pid] = next;
        next += option.strong ? 2 : 1;
      }
      groupOffsets.push(next);
    }
    this.groupOffsets = groupOffsets;
    this.optionOffsets = optionOffsets;
    this.processes = Math.max(
      0,
      groupOffsets.findLastIndex((offset, pid) => offset + 2 * pid <= 32 * LABEL_WORDS),
    );
  }

  /** The bit that says that a process could have moved and did not. With the pid after the last, the size of a label. */
  processBit(config: CheckConfig, pid: number): number {
    return this.groupOffsets[pid] + pid * processWidthOf(config);
  }

  /** The first bit of an option for each process that can have it. */
  optionBits(config: CheckConfig, option: FairOption): number[] {
    const offsets = this.optionOffsets.get(option) ?? [];
    return offsets.flatMap((offset, pid) => (offset < 0 ? [] : [offset + (pid + 1) * processWidthOf(config)]));
  }

  fairnessFor(config: CheckConfig): Fairness {
    const { fairness, fairOptions } = this.system.model;
    const constraints = [...placed(fairness, 0), ...placed(premisesIn(config), this.firstPremise)];
    const requests = [
      ...constraints.flatMap(([{ request }, bit]) => (request ? [bit] : [])),
      ...(config.strongFair ? Array.from({ length: this.processes }, (_, pid) => this.processBit(config, pid)) : []),
      ...fairOptions.flatMap((option) => (option.strong ? this.optionBits(config, option) : [])),
    ];
    return new Fairness(requests.reduce((mask, bit) => mask | (1n << BigInt(bit)), 0n));
  }
}

export const labelBitsOf: (system: System) => LabelBits = memoize((system: System) => new LabelBits(system));

export function fairnessOf(system: System, config: CheckConfig): Fairness | undefined {
  return hasLabels(config) ? labelBitsOf(system).fairnessFor(config) : undefined;
}

/** For states that have room for this many processes. */
export function vectorLayoutOf(system: System, config: CheckConfig, stateWords: number, processes: number): VectorLayout {
  const bits = hasLabels(config) ? labelBitsOf(system) : undefined;
  return {
    stateWords,
    hasRegions: config.cycles !== undefined,
    labelBits: bits?.processBit(config, Math.min(processes, bits.processes)) ?? 0,
    permutedProcesses: followsProcesses(config) ? Math.min(processes, bits?.processes ?? 0) : undefined,
  };
}
