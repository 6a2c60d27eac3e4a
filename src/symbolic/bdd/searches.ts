// Fixed points, a turn at a time. Each can be found by steps or by saturation.
import type { Node } from "../diagrams/forest.js";
import type { Direction } from "../moves.js";
import type { Bdd } from "./bdd.js";
import { Saturation } from "./saturation.js";
import { FALSE } from "./table.js";
import type { WholeRelation } from "./whole.js";

/** The owner holds its `nodes` at each pause. */
export interface Search {
  /** The result, once it is done. */
  readonly states: Node;
  /** Some of `states`, with all that the last turn has added. */
  readonly fresh: Node;
  readonly isDone: boolean;
  readonly nodes: readonly Node[];
  /** If the turn is given up for its work, the search is as it was. */
  advance(): void;
}

type Image = (set: Node) => Node;
export type Saturate = (saturation: Saturation, states: Node, relation: Node) => Node;

/** A process keeps its turn for at most so many steps. */
const LONGEST_TURN = 64;

/** Finds what a set leads to. Processes take turns, each from all that is found so far (Roig, Cortadella and Pastor 1995). */
export class ChainedSearch implements Search {
  fresh: Node;
  /** By process: the states from which it has taken its steps. */
  private readonly expanded: Node[];
  private turn = { process: 0, steps: 0 };

  constructor(
    private readonly bdd: Bdd,
    private readonly processes: readonly Image[],
    public states: Node,
    private readonly bound: Node,
  ) {
    this.fresh = states;
    this.expanded = processes.map(() => FALSE);
  }

  get nodes(): Node[] {
    return [this.states, this.fresh, ...this.expanded];
  }

  get isDone(): boolean {
    return this.states === this.bound || this.expanded.every((states) => states === this.states);
  }

  advance(): void {
    const { bdd, states, expanded, turn, processes } = this;
    const from = turn.steps > 0 ? this.fresh : bdd.difference(states, expanded[turn.process]);
    const fresh = bdd.difference(processes[turn.process](from), states);
    this.states = bdd.union(states, fresh);
    this.fresh = fresh;
    expanded[turn.process] = states;
    if (this.fresh === FALSE || ++turn.steps === LONGEST_TURN)
      this.turn = { process: (turn.process + 1) % processes.length, steps: 0 };
  }
}

/** Applies a step until the set stays the same. */
export class RepeatedSearch implements Search {
  isDone = false;

  constructor(
    private readonly step: Image,
    public states: Node,
  ) {}

  get fresh(): Node {
    return this.states;
  }

  get nodes(): Node[] {
    return [this.states];
  }

  advance(): void {
    const before = this.states;
    this.states = this.step(before);
    this.isDone = this.states === before;
  }
}

/** The work of a first turn of saturation. */
const FIRST_TURN_HEAD_STARTS = 4;

export class SaturatingSearch implements Search {
  isDone = false;
  private allowance: number;

  constructor(
    private readonly bdd: Bdd,
    private readonly whole: WholeRelation,
    private readonly direction: Direction,
    private readonly saturate: Saturate,
    public states: Node,
  ) {
    this.allowance = FIRST_TURN_HEAD_STARTS * bdd.tuning.headStart;
  }

  get fresh(): Node {
    return this.states;
  }

  get nodes(): Node[] {
    return [this.states];
  }

  advance(): void {
    const { bdd, states, allowance } = this;
    const relation = this.whole.node;
    if (relation === undefined) {
      this.whole.build();
      return;
    }
    const saturation = new Saturation(bdd, this.direction, allowance);
    this.states = this.saturate(saturation, states, relation);
    this.isDone = !saturation.isCut;
    // Each turn must first find its way back to where the last one was cut, so turns grow.
    this.allowance *= this.states === states ? 2 : 1.2;
  }
}
