// The reachable states of a counter system in one variable order. A shift treats each level by itself, so its rule is as long as
// the values of its levels together, not as their product. Rules cover windows of values, which grow when a node leaves them.
import type { Budget } from "../../budget/budget.js";
import { LimitReached } from "../../budget/budget.js";
import type { Work } from "../../budget/work.js";
import type { CounterSystem } from "../../lts/counters.js";
import { MAX_COUNT } from "../../lts/counters.js";
import type { DiagramTuning } from "../diagrams/diagrams.js";
import { Diagrams } from "../diagrams/diagrams.js";
import type { Node } from "../diagrams/forest.js";
import { EMPTY, UNIT } from "../diagrams/forest.js";
import { END, readKey } from "../diagrams/relations.js";
import type { Saturation } from "../diagrams/saturation.js";
import { UNBOUNDED } from "../diagrams/saturation.js";
import type { Changing } from "./levels.js";
import { greatestDivisor } from "./simplex.js";
import { Windows } from "./windows.js";

interface LevelEffect {
  readonly level: number;
  readonly least: number;
  readonly change: number;
}

/** Saturation pauses whenever the greatest gain of a slot has grown by this factor, so that a pump can be sought. */
const GAIN_GROWTH = 4;

export class CounterSpace {
  readonly diagrams: Diagrams;
  readonly initial: Node;
  /** Those found so far. Each has a path from the initial state through others. */
  reachable: Node;
  /** The most by which it has seen a slot exceed its initial value, to within `GAIN_GROWTH`. */
  readonly greatestGain = { value: 0, slot: 0 };
  /** By slot, or -1 for one that keeps its initial value. */
  readonly levelOf: Int32Array;
  /** By shift, from the bottom level up. */
  readonly effects: readonly (readonly LevelEffect[] | undefined)[];
  /** By level. */
  readonly windows: readonly Windows[];
  /** By level, the shifts that start there, and the levels at which those start that touch it. */
  private readonly starting: readonly number[][];
  private readonly topsOf: readonly Set<number>[];
  private readonly saturation: Saturation;

  /** `order` has the slot of each level. */
  constructor(
    readonly system: CounterSystem,
    readonly changing: Changing,
    readonly order: readonly number[],
    budget: Budget,
    tuning: DiagramTuning,
  ) {
    const { initial } = system;
    this.diagrams = new Diagrams(budget, order.length, tuning);
    this.levelOf = new Int32Array(initial.length).fill(-1);
    for (const [level, slot] of order.entries()) this.levelOf[slot] = level;
    this.effects = changing.effects.map((effects) =>
      effects
        ?.map(({ slot, least, change }) => ({ level: this.levelOf[slot], least, change }))
        .sort((first, second) => second.level - first.level),
    );
    const strides = order.map(() => 0);
    this.starting = order.map(() => []);
    this.topsOf = order.map(() => new Set());
    for (const [shift, effects] of this.effects.entries()) {
      if (!effects?.some(({ change }) => change !== 0)) continue;
      const top = effects[effects.length - 1].level;
      this.starting[top].push(shift);
      for (const { level, change } of effects) {
        this.topsOf[level].add(top);
        strides[level] = greatestDivisor(Math.abs(change), strides[level]);
      }
    }
    this.windows = order.map((slot, level) => new Windows(initial[slot], strides[level] || 1));
    this.saturation = this.diagrams.saturationOf(EMPTY, (level, node) => this.cover(level, node));
    this.initial = this.reachable = this.diagrams.singleton(this.rowOf(initial));
    this.diagrams.holders.push(() => [this.reachable]);
  }

  rowOf(state: Int32Array): number[] {
    return this.order.map((slot) => state[slot]);
  }

  stateOf(row: readonly number[]): Int32Array {
    const state = this.system.initial.slice();
    for (const [level, slot] of this.order.entries()) state[slot] = row[level];
    return state;
  }

  has(set: Node, state: Int32Array): boolean {
    const { forest } = this.diagrams;
    let node = set;
    for (let level = 0; level < this.order.length && node !== EMPTY; level++)
      node = forest.childOf(node, state[this.order[level]]);
    return node === UNIT;
  }

  nodesByLevel(set: Node): Node[][] {
    const { forest } = this.diagrams;
    const levels = [[set]];
    while (levels.length < this.order.length) {
      const below = new Set<Node>();
      for (const node of levels[levels.length - 1]) {
        forest.step();
        for (let at = node + 2, end = forest.endOf(node); at < end; at += 2) below.add(forest.nodes[at]);
      }
      levels.push([...below]);
    }
    return levels;
  }

  private ruleOf(effects: readonly LevelEffect[], isTest: boolean): Node {
    const { forest } = this.diagrams;
    let rest = forest.single(END, UNIT);
    for (const { level, least, change } of effects) {
      if (isTest && least === 0) continue;
      const { all, stride } = this.windows[level];
      const start = forest.top;
      for (const [low, high] of all) {
        for (let value = low; value <= high; value += stride) {
          forest.step();
          if (value >= least) forest.push(value, forest.single(isTest ? value : value + change, rest));
        }
      }
      rest = forest.single(readKey(level), forest.make(start));
    }
    return rest;
  }

  /** The rules of these shifts for every state so far. Those of a test apply in the same states, and change nothing. */
  relationOf(shifts: Iterable<number>, isTest = false): Node {
    let relation = EMPTY;
    for (const shift of shifts) {
      const effects = this.effects[shift];
      if (effects) relation = this.diagrams.sets.union(relation, this.ruleOf(effects, isTest));
    }
    return relation;
  }

  /** Widens the rules to the values of a node. No saturated node has a new value below it, so each stays saturated. */
  private cover(level: number, node: Node): void {
    const { saturation, greatestGain } = this;
    const { forest } = this.diagrams;
    const [slot, last] = [this.order[level], forest.nodes[forest.endOf(node) - 2]];
    if (last > MAX_COUNT) throw new LimitReached(`a count exceeds ${MAX_COUNT}`);
    const windows = this.windows[level];
    if (!windows.covers(forest.nodes[node + 1], last) && forest.edgesOf(node).filter(([value]) => windows.add(value)).length > 0)
      for (const top of this.topsOf[level]) saturation.rules[top] = this.relationOf(this.starting[top]);
    const value = last - this.system.initial[slot];
    if (value <= GAIN_GROWTH * greatestGain.value) return;
    Object.assign(greatestGain, { value, slot });
    if (value > GAIN_GROWTH) saturation.workLimit = 0;
  }

  /** For infinitely many states, in place of `explore`: adds those that it finds before a slot has changed this many times. */
  *exploreNear(changes: number): Work {
    const { diagrams, system } = this;
    for (const [level, slot] of this.order.entries()) this.windows[level].addAround(system.initial[slot], changes);
    const saturation = diagrams.saturationOf(this.relationOf(system.shifts.keys()));
    try {
      yield* diagrams.closure(saturation, this.initial, UNBOUNDED, (soFar) => {
        this.reachable = diagrams.union(this.reachable, soFar);
        return false;
      });
    } finally {
      diagrams.drop(saturation);
    }
  }

  /** It never ends if the states are infinitely many. */
  *explore(): Work {
    const { diagrams, saturation } = this;
    for (const [top, shifts] of this.starting.entries()) saturation.rules[top] = this.relationOf(shifts);
    yield* diagrams.closure(saturation, this.reachable, UNBOUNDED, (soFar) => {
      this.reachable = soFar;
      return false;
    });
    diagrams.drop(saturation);
  }
}
