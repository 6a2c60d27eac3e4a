// What one run shows of a CTL formula. It can show that some run has a property, but never that all have it.

import type { Tick } from "../text/checkpoint.js";
import { type Ctl, type PathFormula, subformulasOf, withoutNegation } from "./ctl.js";

/** From a search of the whole graph: the value of each temporal subformula in each state of one run. */
export type Truths<Condition> = ReadonlyMap<Ctl<Condition>, readonly boolean[]>;

/** A subformula whose value in one state is taken from the search, because the run cannot show it. */
export interface Assumption<Condition> {
  readonly formula: PathFormula<Condition>;
  readonly value: boolean;
  readonly position: number;
}

/** Whether the run shows that a formula has a value: fully, under an assumption, or not at all. */
type Proof<Condition> = true | Assumption<Condition> | undefined;

export interface RunOfStates<Condition> {
  readonly length: number;
  /** The position that follows the last, if the run is infinite. */
  readonly loopTo?: number;
  /** Whether it is known to be fair, or to be the start of a fair run. */
  readonly counts: boolean;
  isTrue(condition: Condition, position: number): boolean;
  readonly tick?: Tick;
}

export interface Evidence<Condition> {
  readonly value: boolean;
  readonly assumption?: Assumption<Condition>;
  /** If the run is infinite, but a finite part of it is enough: the last position of the shortest such part. */
  readonly decidedAt?: number;
}

const either = <Condition>(first: Proof<Condition>, second: Proof<Condition>): Proof<Condition> =>
  second === true ? true : (first ?? second);
const both = <Condition>(first: Proof<Condition>, second: Proof<Condition>): Proof<Condition> =>
  first && second && (first === true ? second : first);

/** The proofs that a formula is false, and that it is true, each by position. */
type Proofs<Condition> = readonly [Proof<Condition>[], Proof<Condition>[]];

function proofsAlong<Condition>(
  { kind, operand, before }: PathFormula<Condition>,
  run: RunOfStates<Condition>,
  proofsOf: (formula: Ctl<Condition>) => Proofs<Condition>,
): Proof<Condition>[] {
  const { length, loopTo } = run;
  const now = proofsOf(operand)[1];
  const next = (proofs: readonly Proof<Condition>[], position: number): Proof<Condition> =>
    proofs[position + 1 < length ? position + 1 : (loopTo ?? length)];
  if (kind === "EX") return now.map((_, position) => next(now, position));
  const proofs = now.map((): Proof<Condition> => (kind === "EG" ? true : undefined));
  // The first pass settles the start of the cycle, and the second carries that round to the rest.
  for (let pass = 0; pass < 2; pass++) {
    for (let position = length - 1; position >= 0; position--) {
      run.tick?.();
      const later = next(proofs, position);
      proofs[position] =
        kind === "EG"
          ? both(now[position], later)
          : either(now[position], both(later, before ? proofsOf(before)[1][position] : true));
    }
  }
  return proofs;
}

function shownBy<Condition>(
  root: Ctl<Condition>,
  run: RunOfStates<Condition>,
  truths?: Truths<Condition>,
): Evidence<Condition> | undefined {
  const known = new Map<Ctl<Condition>, Proofs<Condition>>();
  const proofsOf = (formula: Ctl<Condition>): Proofs<Condition> => known.get(formula) ?? [[], []];
  const everywhere = (proofAt: (position: number) => Proof<Condition>): Proof<Condition>[] =>
    Array.from({ length: run.length }, (_, position) => {
      run.tick?.();
      return proofAt(position);
    });
  const [outermost] = withoutNegation(root, true);
  const prove = (formula: Ctl<Condition>): Proofs<Condition> => {
    if (formula.kind === "condition") {
      const holds = everywhere((position) => run.isTrue(formula.condition, position) || undefined);
      return [holds.map((proof) => (proof ? undefined : true)), holds];
    }
    if (formula.kind === "not") return [proofsOf(formula.operand)[1], proofsOf(formula.operand)[0]];
    if (formula.kind === "and") {
      const [left, right] = [proofsOf(formula.left), proofsOf(formula.right)];
      return [everywhere((at) => either(left[0][at], right[0][at])), everywhere((at) => both(left[1][at], right[1][at]))];
    }
    const searched = (value: boolean, position: number): Proof<Condition> =>
      truths?.get(formula)?.[position] === value ? { formula, value, position } : undefined;
    const shown = run.counts ? proofsAlong(formula, run, proofsOf) : [];
    // A witness must show the outermost operator itself, so that one is never assumed true.
    return [
      everywhere((position) => searched(false, position)),
      everywhere((position) => shown[position] ?? (formula === outermost ? undefined : searched(true, position))),
    ];
  };
  for (const formula of subformulasOf(root)) known.set(formula, prove(formula));

  const [[refutation], [confirmation]] = proofsOf(root);
  const proof = refutation ?? confirmation;
  return proof && { value: !refutation, assumption: proof === true ? undefined : proof };
}

/** Gives nothing if the run does not decide the formula. */
export function evidenceOf<Condition>(
  root: Ctl<Condition>,
  run: RunOfStates<Condition>,
  truths?: Truths<Condition>,
): Evidence<Condition> | undefined {
  const evidence = shownBy(root, run, truths);
  const isEnough = (last: number): boolean => shownBy(root, { ...run, length: last + 1, loopTo: undefined }) !== undefined;
  if (!evidence || run.loopTo === undefined || !isEnough(run.length - 1)) return evidence;
  let [low, high] = [0, run.length - 1];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (isEnough(middle)) high = middle;
    else low = middle + 1;
  }
  return { ...evidence, decidedAt: low };
}
