// The value of an LTL formula on one run, by its definition. It shares nothing with the automata, whose counterexamples it confirms.
import { type Formula, PAST } from "./formula.js";

export interface Positions<Proposition> {
  readonly length: number;
  /** The position that follows the last, if the run is infinite. */
  readonly loopTo?: number;
  isTrue(proposition: Proposition, position: number): boolean;
  tick?(): void;
}

/** In this order, `and` is the minimum. A finite run leaves open what depends on the rest. */
const [FALSE, OPEN, TRUE] = [0, 1, 2];

function operandsOf<Proposition>(formula: Formula<Proposition>): Formula<Proposition>[] {
  if ("operand" in formula) return [formula.operand];
  return "left" in formula ? [formula.left, formula.right] : [];
}

/** How deeply past operators are nested. After so many laps of a loop, every lap has the same values (Laroussinie and others 2002). */
function pastDepth<Proposition>(formula: Formula<Proposition>, known = new Map<Formula<Proposition>, number>()): number {
  const depth =
    known.get(formula) ??
    Number(PAST.has(formula.kind)) + Math.max(0, ...operandsOf(formula).map((operand) => pastDepth(operand, known)));
  known.set(formula, depth);
  return depth;
}

/** Gives nothing if the run is finite and does not decide the formula. */
export function truthOn<Proposition>(root: Formula<Proposition>, run: Positions<Proposition>): boolean | undefined {
  const lap = run.length - (run.loopTo ?? run.length);
  const length = run.length + lap * pastDepth(root);
  const original = (at: number): number => (at < run.length ? at : run.length - lap + ((at - run.length) % lap));
  const each = (valueAt: (at: number) => number): Uint8Array => Uint8Array.from({ length }, (_, at) => valueAt(at));
  const after = (values: Uint8Array, at: number): number =>
    at + 1 < length ? values[at + 1] : lap > 0 ? values[length - lap] : OPEN;
  const backward = (start: number, step: (at: number, later: number) => number): Uint8Array => {
    const values = new Uint8Array(length).fill(start);
    // The first pass settles the start of the loop, and the second carries that round to the rest.
    for (let pass = 0; pass < 2; pass++) for (let at = length - 1; at >= 0; at--) values[at] = step(at, after(values, at));
    return values;
  };
  const forward = (start: number, step: (at: number, earlier: number) => number): Uint8Array => {
    const values = new Uint8Array(length);
    for (let at = 0; at < length; at++) values[at] = step(at, at > 0 ? values[at - 1] : start);
    return values;
  };
  const { min, max } = Math;
  const known = new Map<Formula<Proposition>, Uint8Array>();
  const valuesOf = (formula: Formula<Proposition>): Uint8Array => {
    const values = known.get(formula) ?? evaluate(formula);
    known.set(formula, values);
    run.tick?.();
    return values;
  };
  const evaluate = (formula: Formula<Proposition>): Uint8Array => {
    if (formula.kind === "constant") return each(() => (formula.value ? TRUE : FALSE));
    if (formula.kind === "proposition") return each((at) => (run.isTrue(formula.proposition, original(at)) ? TRUE : FALSE));
    const [a, b] = operandsOf(formula).map(valuesOf);
    const rules: Readonly<Record<string, () => Uint8Array>> = {
      not: () => each((at) => TRUE - a[at]),
      and: () => each((at) => min(a[at], b[at])),
      or: () => each((at) => max(a[at], b[at])),
      implies: () => each((at) => max(TRUE - a[at], b[at])),
      equivalent: () => each((at) => min(max(TRUE - a[at], b[at]), max(a[at], TRUE - b[at]))),
      next: () => each((at) => after(a, at)),
      always: () => backward(TRUE, (at, later) => min(a[at], later)),
      eventually: () => backward(FALSE, (at, later) => max(a[at], later)),
      until: () => backward(FALSE, (at, later) => max(b[at], min(a[at], later))),
      "weak-until": () => backward(TRUE, (at, later) => max(b[at], min(a[at], later))),
      release: () => backward(TRUE, (at, later) => min(b[at], max(a[at], later))),
      previous: () => each((at) => (at > 0 ? a[at - 1] : FALSE)),
      "weak-previous": () => each((at) => (at > 0 ? a[at - 1] : TRUE)),
      historically: () => forward(TRUE, (at, earlier) => min(a[at], earlier)),
      once: () => forward(FALSE, (at, earlier) => max(a[at], earlier)),
      since: () => forward(FALSE, (at, earlier) => max(b[at], min(a[at], earlier))),
      triggered: () => forward(TRUE, (at, earlier) => min(b[at], max(a[at], earlier))),
    };
    return rules[formula.kind]();
  };
  const [value] = valuesOf(root);
  return value === OPEN ? undefined : value === TRUE;
}
