import type { Automaton, Condition, Constraint, Model } from "../model/model.js";

export interface Claim {
  readonly automaton: Automaton;
  /** A state holds this plus the claim's location, or 0 without a claim. */
  readonly firstCode: number;
}

/** What one check asks of the engine. */
export interface CheckConfig {
  /** Whether the processes' assertions count. Those of a claim always do. */
  readonly assertions: boolean;
  readonly endStates: boolean;
  readonly trace: boolean;
  readonly claim?: Claim;
  /** What makes a cycle a violation. Without it, no cycle is. */
  readonly cycles?: "claim" | "accept-labels" | "no-progress" | "any";
  /** Whether a run that ends repeats its last state. */
  readonly stutter: boolean;
  /** Whether only the runs count that are fair to the processes. */
  readonly fair: boolean;
  /** With `fair`: strongly rather than weakly. */
  readonly strongFair?: boolean;
  /** Whether only the runs count that meet the model's fairness constraints. */
  readonly constrained?: boolean;
  /** Whether only the runs count that are fair to the model's fair options. */
  readonly fairOptions?: boolean;
  /** Whether a constraint, a premise or an option is a pair of a request and a response. */
  readonly hasPairs?: boolean;
  /** Whether the search just records the whole graph, and takes no cycle for a violation. */
  readonly recordsGraph?: boolean;
  /** What will be asked of the stored states, besides the claim's guards and the fairness constraints. */
  readonly observed?: readonly Condition[];
  /** Whether a valid end state must also have no message left. */
  readonly emptyChannels?: boolean;
  /** Whether a send to a full channel loses its message rather than blocks. */
  readonly loseMessages?: boolean;
  /** Whether to use these of the system's `Reductions`. */
  readonly stubborn?: boolean;
  readonly symmetry?: boolean;
}

/** The model's steps, with nothing asked of them. */
export const PLAIN: CheckConfig = { assertions: false, endStates: false, trace: false, stutter: false, fair: false };

/** The fairness premises of the check's formula, which its claim leaves to the labels. */
export function premisesIn({ claim, cycles }: CheckConfig): readonly Constraint[] {
  return (cycles && claim?.automaton.premises) || [];
}

/** Those of the model and those of the formula that a run must meet to count. */
export function constraintsOf({ fairness }: Model, config: CheckConfig): Constraint[] {
  return [...(config.constrained ? fairness : []), ...premisesIn(config)];
}

/** Whether fairness must follow the processes through the permutations of symmetry. */
export function followsProcesses({ fair, symmetry = false }: CheckConfig): boolean {
  return fair && symmetry;
}
