import type { Buchi, BuchiEdge } from "../../src/logic/buchi.js";
import type { Ltl } from "./formulas.js";

/** The propositions that hold. */
export type Letter = readonly string[];

/** The infinite word that repeats `cycle` after `stem`. */
export interface Lasso {
  readonly stem: readonly Letter[];
  readonly cycle: readonly Letter[];
}

function unroll({ stem, cycle }: Lasso) {
  const letters = [...stem, ...cycle];
  return { letters, after: (position: number) => (position + 1 < letters.length ? position + 1 : stem.length) };
}

/** The meaning of LTL, straight from its definition. */
export function satisfies(lasso: Lasso, root: Ltl): boolean {
  const { letters, after } = unroll(lasso);
  const everywhere = (value: (position: number) => boolean) => letters.map((_, position) => value(position));

  /** The verdict of the first position from here on that gives one, else `otherwise`. */
  function scan(verdictAt: (position: number) => boolean | undefined, otherwise: boolean): boolean[] {
    return everywhere((start) => {
      for (let step = 0, position = start; step < letters.length; step++, position = after(position)) {
        const verdict = verdictAt(position);
        if (verdict !== undefined) return verdict;
      }
      return otherwise;
    });
  }

  function truth(formula: Ltl): boolean[] {
    const a = "operand" in formula ? truth(formula.operand) : "left" in formula ? truth(formula.left) : [];
    const b = "right" in formula ? truth(formula.right) : [];
    switch (formula.kind) {
      case "proposition":
        return everywhere((at) => letters[at].includes(formula.proposition));
      case "constant":
        return everywhere(() => formula.value);
      case "not":
        return everywhere((at) => !a[at]);
      case "next":
        return everywhere((at) => a[after(at)]);
      case "and":
        return everywhere((at) => a[at] && b[at]);
      case "or":
        return everywhere((at) => a[at] || b[at]);
      case "implies":
        return everywhere((at) => !a[at] || b[at]);
      case "equivalent":
        return everywhere((at) => a[at] === b[at]);
      case "always":
        return scan((at) => (a[at] ? undefined : false), true);
      case "eventually":
        return scan((at) => (a[at] ? true : undefined), false);
      case "until":
      case "weak-until":
        return scan((at) => (b[at] || !a[at] ? b[at] : undefined), formula.kind === "weak-until");
      case "release":
        return scan((at) => (!b[at] || a[at] ? b[at] : undefined), true);
    }
  }
  return truth(root)[0];
}

export function enables(letter: Letter, { guard }: BuchiEdge<string>): boolean {
  return guard.some((literals) => literals.every(({ proposition, negated }) => letter.includes(proposition) !== negated));
}

/** The nodes reachable in one step or more. */
export function reachableFrom(start: number, successorsOf: (node: number) => readonly number[]): Set<number> {
  const reached = new Set(successorsOf(start));
  for (const node of reached) for (const successor of successorsOf(node)) reached.add(successor);
  return reached;
}

export function accepts({ states }: Buchi<string>, lasso: Lasso): boolean {
  const { letters, after } = unroll(lasso);
  const stateOf = (node: number) => states[node % states.length];
  const known: number[][] = [];
  function successorsOf(node: number): number[] {
    const position = Math.floor(node / states.length);
    known[node] ??= stateOf(node)
      .edges.filter((edge) => enables(letters[position], edge))
      .map(({ target }) => after(position) * states.length + target);
    return known[node];
  }
  return [...reachableFrom(0, successorsOf)].some(
    (node) => stateOf(node).accepting && reachableFrom(node, successorsOf).has(node),
  );
}
