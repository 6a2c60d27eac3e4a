// The reachable states of a counter system as a graph, on which paths, cycles and CTL are sought. A dead end has a loop here.

import type { Work } from "../../budget/work.js";
import type { Buchi } from "../../logic/buchi.js";
import type { CounterFormula } from "../../lts/counters.js";
import { NO_LABEL } from "../../lts/transition-groups.js";
import type { KripkeStructure } from "../ctl.js";
import type { Node } from "../diagrams/forest.js";
import { EMPTY, UNIT } from "../diagrams/forest.js";
import { END } from "../diagrams/relations.js";
import { UNBOUNDED } from "../diagrams/saturation.js";
import { FairCycleSearch } from "../fair-cycles.js";
import type { Step } from "../moves.js";
import { Moves } from "../moves.js";
import type { GuardedEdge } from "../product.js";
import { NO_OBSERVER, Product } from "../product.js";
import { ProductLabels } from "../product-labels.js";
import type { SymbolicRun } from "../violations.js";
import { Conditions } from "./conditions.js";
import type { Path } from "./paths.js";
import { shiftBetween } from "./paths.js";
import type { CounterSpace } from "./space.js";

/** It serves the states that the space has when it is made, and lasts as long as the diagrams. */
export class CounterGraph {
  readonly conditions: Conditions;
  readonly moves: Moves;
  readonly anyEnabled: CounterFormula;
  private deadEnds?: Node;
  private readonly stay: Node;

  constructor(readonly space: CounterSpace) {
    const { diagrams, reachable, system } = space;
    this.conditions = new Conditions(space);
    const shifts = [...system.shifts.keys()];
    const relation = space.relationOf(shifts);
    this.anyEnabled = { kind: "enabled", shifts };
    this.stay = diagrams.forest.single(END, UNIT);
    this.moves = new Moves({ diagrams, reachable, steps: [{ relation, label: NO_LABEL, sources: UNBOUNDED }] });
    diagrams.holders.push(() => [relation, this.stay, this.deadEnds ?? EMPTY]);
  }

  *dead(): Work<Node> {
    this.deadEnds ??= yield* this.conditions.where(this.anyEnabled, this.space.reachable, false);
    return this.deadEnds;
  }

  private *steps(): Work<readonly Step[]> {
    const sources = yield* this.dead();
    return sources === EMPTY ? this.moves.steps : [...this.moves.steps, { relation: this.stay, label: NO_LABEL, sources }];
  }

  private cycleSearch(product: Product): FairCycleSearch<Product> {
    return new FairCycleSearch(product, new ProductLabels(product, this.space.reachable));
  }

  *kripkeStructure(): Work<KripkeStructure<CounterFormula>> {
    const { space, conditions } = this;
    const product = new Product(this.moves, NO_OBSERVER, yield* this.steps());
    const [initial, reachable] = [product.at(0, space.initial), product.at(0, space.reachable)];
    return {
      product,
      initial,
      reachable,
      cycleSearch: () => this.cycleSearch(product),
      *statesWhere(test) {
        return [product.at(0, yield* conditions.where(test(), space.reachable)), EMPTY];
      },
      *runTo(goals) {
        return { stem: yield* product.pathWithin(initial, goals, reachable) };
      },
    };
  }

  *shortestPathTo(goals: Node): Work<Path> {
    const { space } = this;
    const product = new Product(this.moves, NO_OBSERVER);
    const [from, to, within] = [space.initial, goals, space.reachable].map((states) => product.at(0, states));
    return yield* this.pathOf({ stem: yield* product.pathWithin(from, to, within) });
  }

  /** A run that the automaton accepts, if there is one. */
  *acceptedRun({ states }: Buchi<CounterFormula>): Work<Path | undefined> {
    const { space, conditions } = this;
    const { diagrams, reachable } = space;
    const truths = new Map<CounterFormula, Node>();
    const edges: GuardedEdge[] = [];
    for (const [source, state] of states.entries()) {
      for (const { guard: cubes, target } of state.edges) {
        let guard = EMPTY;
        for (const literals of cubes) {
          let cube = reachable;
          for (const { proposition, negated } of literals) {
            const truth = truths.get(proposition) ?? (yield* conditions.where(proposition, reachable));
            truths.set(proposition, truth);
            cube = negated ? diagrams.difference(cube, truth) : diagrams.intersection(cube, truth);
          }
          guard = diagrams.union(guard, cube);
          yield* diagrams.pause();
        }
        if (guard !== EMPTY) edges.push({ source, guard: guard === reachable ? UNBOUNDED : guard, target });
      }
    }
    const product = new Product(this.moves, edges, yield* this.steps());
    const initial = product.at(0, space.initial);
    const everything = diagrams.union(...states.map((_, location) => product.at(location, reachable)));
    const reached = yield* product.closure("forward", initial, everything);
    const accepting = product.map(reached, (own, location) => (states[location].accepting ? own : EMPTY));
    if (accepting === EMPTY) return undefined;
    const lasso = yield* this.cycleSearch(product).lasso(
      (goals) => product.pathWithin(initial, goals, reached),
      reached,
      accepting,
    );
    return lasso && (yield* this.pathOf(lasso));
  }

  /** It ends at the first dead end. */
  *pathOf({ stem, cycle }: SymbolicRun): Work<Path> {
    const { space } = this;
    const shifts: number[] = [];
    let source = space.system.initial;
    for (const row of [...stem.slice(1), ...(cycle ?? []).map(({ target }) => target)]) {
      const target = space.stateOf(row.slice(1));
      const shift = shiftBetween(space.system, source, target);
      if (shift < 0) return { shifts, loop: shifts.length };
      shifts.push(shift);
      source = target;
      yield;
    }
    return { shifts, loop: cycle && stem.length - 1 };
  }

  /** The states from which these can be reached. */
  reaching(goals: Node, within: Node = this.space.reachable): Work<Node> {
    return this.moves.closure(this.moves.steps, "backward", goals, within);
  }

  /** A strongly connected component with no way out, among some states that have none either. `pick` gives a state of a set. */
  *terminalComponent(closed: Node, pick: (states: Node) => Int32Array): Work<Node> {
    const { space, moves } = this;
    const { diagrams } = space;
    const leave = diagrams.scope();
    for (let left = closed; ; leave(left)) {
      const start = diagrams.singleton(space.rowOf(pick(left)));
      const ahead = yield* moves.closure(moves.steps, "forward", start, UNBOUNDED);
      const component = yield* this.reaching(start, ahead);
      if (component === ahead) return component;
      left = diagrams.difference(ahead, component);
    }
  }

  /** By shift, whether some state of the set enables it. */
  *enabledIn(states: Node): Work<boolean[]> {
    const { space } = this;
    const { forest } = space.diagrams;
    const nodesAt = space.nodesByLevel(states);
    const enabled: boolean[] = [];
    for (const effects of space.effects) {
      const tests = effects?.filter(({ least }) => least > 0) ?? [];
      const failed = new Set<Node>();
      /** Whether a row of the node passes the tests up to `index`, which lie from the bottom up. */
      const passes = (node: Node, level: number, index: number): boolean => {
        if (index < 0) return true;
        if (failed.has(node)) return false;
        forest.step();
        const isTested = tests[index].level === level;
        for (let at = node + 1, end = forest.endOf(node); at < end; at += 2) {
          if (isTested && forest.nodes[at] < tests[index].least) continue;
          if (passes(forest.nodes[at + 1], level + 1, index - Number(isTested))) return true;
        }
        failed.add(node);
        return false;
      };
      const top = tests.at(-1)?.level ?? 0;
      enabled.push(effects !== undefined && nodesAt[top].some((node) => passes(node, top, tests.length - 1)));
      yield;
    }
    return enabled;
  }
}
