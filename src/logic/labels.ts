// Edge labels as reduced ordered binary decision diagrams (Bryant 1986).
//
// As in Couvreur, "On-the-fly verification of linear temporal logic" (1999), a label ranges over propositions
// and promises. A promise is made by an edge that puts off the goal of an until. Labels are monotone in promises:
// an edge may always promise more than it must. So n fairness premises are one label of 2n nodes, not 2^n edges.

import { FormulaTooLarge, type WorkLimit } from "./work-limit.js";

/** A node of the diagram. Equal functions have equal numbers. A guard is a label that mentions no promise. */
export type Label = number;
export type Variable = number;
export type Cube = readonly { readonly variable: Variable; readonly negated: boolean }[];

export const FALSE: Label = 0;
export const TRUE: Label = 1;

/** The operations recurse once per variable on a path. */
const MAX_HEIGHT = 3000;
/** Above any node count that the work limit allows, so that two nodes make one key. */
const PAIR = 2 ** 26;
/** What a new cache entry costs, in steps. */
const ENTRY_COST = 10;

interface Cover {
  readonly cubes: readonly Cube[];
  readonly label: Label;
}

export class BddManager {
  // Later variables lie nearer the root, so extending a long conjunction adds one node.
  private readonly top: Variable[] = [-1, -1];
  private readonly low: Label[] = [FALSE, TRUE];
  private readonly high: Label[] = [FALSE, TRUE];
  private readonly height: number[] = [0, 0];
  private readonly isPromise: boolean[] = [];
  private readonly nodesOf: Map<number, Label>[] = [];
  private readonly conjunctions = new Map<number, Label>();
  private readonly negations = new Map<Label, Label>();
  private readonly guards = new Map<Label, Label>();
  private readonly closures = new Map<Label, Label>();
  private readonly restrictions = new Map<number, Label>();
  private readonly covers = new Map<number, Cover>();

  constructor(readonly workLimit: WorkLimit) {}

  newVariable(kind: "proposition" | "promise"): Variable {
    this.nodesOf.push(new Map());
    return this.isPromise.push(kind === "promise") - 1;
  }

  of(variable: Variable): Label {
    return this.node(variable, FALSE, TRUE);
  }

  not(label: Label): Label {
    if (label <= TRUE) return label === TRUE ? FALSE : TRUE;
    return (
      this.negations.get(label) ??
      this.remember(this.negations, label, this.node(this.top[label], this.not(this.low[label]), this.not(this.high[label])))
    );
  }

  and(left: Label, right: Label): Label {
    if (left > right) return this.and(right, left);
    this.workLimit.spend(1);
    if (left === FALSE) return FALSE;
    if (left === TRUE || left === right) return right;
    const key = left * PAIR + right;
    const known = this.conjunctions.get(key);
    if (known !== undefined) return known;
    const variable = Math.max(this.top[left], this.top[right]);
    const low = this.and(this.whenFalse(left, variable), this.whenFalse(right, variable));
    const high = this.and(this.whenTrue(left, variable), this.whenTrue(right, variable));
    return this.remember(this.conjunctions, key, this.node(variable, low, high));
  }

  or(left: Label, right: Label): Label {
    if (left === FALSE) return right;
    return this.not(this.without(this.not(left), right));
  }

  without(left: Label, right: Label): Label {
    return this.and(left, this.not(right));
  }

  implies(left: Label, right: Label): boolean {
    return left === right || this.without(left, right) === FALSE;
  }

  /** The letters on which the edge can be taken, whatever it must promise. */
  guardOf(label: Label): Label {
    if (label <= TRUE) return label;
    const known = this.guards.get(label);
    if (known !== undefined) return known;
    const variable = this.top[label];
    const high = this.guardOf(this.high[label]);
    const guard = this.isPromise[variable] ? high : this.node(variable, this.guardOf(this.low[label]), high);
    return this.remember(this.guards, label, guard);
  }

  /** The letters on which the edge can be taken without making this promise. */
  guardAvoiding(label: Label, promise: Variable): Label {
    return this.guardOf(this.restrict(label, promise, false));
  }

  /** Removes from a label the letters on which a dominating edge can be taken with no more promises. */
  withoutDominatedPart(label: Label, better: Label): Label {
    return this.monotone(this.without(label, better));
  }

  restrict(label: Label, variable: Variable, value: boolean): Label {
    const top = this.top[label];
    if (top <= variable) return value ? this.whenTrue(label, variable) : this.whenFalse(label, variable);
    const key = (2 * variable + Number(value)) * PAIR + label;
    const known = this.restrictions.get(key);
    if (known !== undefined) return known;
    const low = this.restrict(this.low[label], variable, value);
    const high = this.restrict(this.high[label], variable, value);
    return this.remember(this.restrictions, key, this.node(top, low, high));
  }

  /** An irredundant disjunction of conjunctions (Minato 1992). */
  cubesOf(guard: Label): readonly Cube[] {
    return this.coverBetween(guard, guard).cubes;
  }

  private coverBetween(lower: Label, upper: Label): Cover {
    if (lower === FALSE) return { cubes: [], label: FALSE };
    if (upper === TRUE) return { cubes: [[]], label: TRUE };
    const key = lower * PAIR + upper;
    const known = this.covers.get(key);
    if (known) return known;
    const variable = Math.max(this.top[lower], this.top[upper]);
    const lowerFalse = this.whenFalse(lower, variable);
    const lowerTrue = this.whenTrue(lower, variable);
    const upperFalse = this.whenFalse(upper, variable);
    const upperTrue = this.whenTrue(upper, variable);
    const negative = this.coverBetween(this.without(lowerFalse, upperTrue), upperFalse);
    const positive = this.coverBetween(this.without(lowerTrue, upperFalse), upperTrue);
    const uncovered = this.or(this.without(lowerFalse, negative.label), this.without(lowerTrue, positive.label));
    const either = this.coverBetween(uncovered, this.and(upperFalse, upperTrue));
    this.workLimit.spend(either.cubes.length >> 2);
    return this.remember(this.covers, key, {
      cubes: either.cubes.concat(this.extend(positive, variable, false), this.extend(negative, variable, true)),
      label: this.or(this.node(variable, negative.label, positive.label), either.label),
    });
  }

  private extend(cover: Cover, variable: Variable, negated: boolean): Cube[] {
    const literal = { variable, negated };
    return cover.cubes.map((cube) => {
      this.workLimit.spend(1 + cube.length);
      return cube.concat(literal);
    });
  }

  private monotone(label: Label): Label {
    if (label <= TRUE) return label;
    const known = this.closures.get(label);
    if (known !== undefined) return known;
    const variable = this.top[label];
    const low = this.monotone(this.low[label]);
    const high = this.monotone(this.high[label]);
    return this.remember(this.closures, label, this.node(variable, low, this.isPromise[variable] ? this.or(low, high) : high));
  }

  private whenFalse(label: Label, variable: Variable): Label {
    return this.top[label] === variable ? this.low[label] : label;
  }

  private whenTrue(label: Label, variable: Variable): Label {
    return this.top[label] === variable ? this.high[label] : label;
  }

  private node(variable: Variable, low: Label, high: Label): Label {
    if (low === high) return low;
    const key = low * PAIR + high;
    const known = this.nodesOf[variable].get(key);
    if (known !== undefined) return known;
    const height = 1 + Math.max(this.height[low], this.height[high]);
    if (height > MAX_HEIGHT) throw new FormulaTooLarge(MAX_HEIGHT, "propositions in one guard");
    this.low.push(low);
    this.high.push(high);
    this.height.push(height);
    return this.remember(this.nodesOf[variable], key, this.top.push(variable) - 1);
  }

  private remember<Value>(cache: Map<number, Value>, key: number, value: Value): Value {
    cache.set(key, value);
    this.workLimit.spend(ENTRY_COST);
    return value;
  }
}
