// The states that a symbolic search has found, read in the model's own terms.

import type { Work } from "../budget/work.js";
import { subformulasOf } from "../logic/ctl.js";
import type { Truths } from "../logic/evidence.js";
import type { CtlCheck } from "../promela/checks.js";
import { hasLabels } from "../promela/codegen/vector-layout.js";
import type { PromelaGroups } from "../promela/groups/promela-groups.js";
import type { Failure } from "../promela/interpreter/macro-step.js";
import { isFailure, macroStep } from "../promela/interpreter/macro-step.js";
import { replaying } from "../promela/interpreter/replay.js";
import { retrace } from "../promela/interpreter/retrace.js";
import type { State } from "../promela/interpreter/stepper.js";
import type { Run } from "../promela/interpreter/trail.js";
import type { Condition, Ctl } from "../promela/model/model.js";
import { SymbolicLabelling } from "../symbolic/ctl.js";
import { EMPTY } from "../symbolic/diagrams/forest.js";
import type { ProductRow } from "../symbolic/product.js";
import type { StateSpace } from "../symbolic/state-space.js";
import type { ObservedSpace, SymbolicRun } from "../symbolic/violations.js";
import type { CtlJudge, Judgement } from "./ctl-graph.js";
import { withPlatformLimits } from "./platform-limits.js";

export function stateAt(groups: PromelaGroups, space: StateSpace, [location, ...row]: ProductRow): State {
  return groups.stateOf(space.slotsOf(row), location);
}

/** Takes a state's macro step on the stepper, up to its first failure. */
export function* failureIn({ stepper, config }: PromelaGroups, state: State): Work<Failure | undefined> {
  for (const endings of macroStep(stepper, config, state)) {
    const failure = endings.find(isFailure);
    if (failure) return failure;
    yield;
  }
  return undefined;
}

/** Without a cycle, the steps end with those of `failure`. */
export function stepsOf(groups: PromelaGroups, space: StateSpace, { stem, cycle }: SymbolicRun, failure?: Failure): Work<Run> {
  const { stepper, config } = groups;
  const stateOf = (row: ProductRow): State => stateAt(groups, space, row);
  const labelOf = (label: bigint): bigint | undefined => (hasLabels(config) ? label : undefined);
  return retrace(stepper, config, {
    stem: { length: stem.length, at: (index) => stateOf(stem[index]) },
    cycle: cycle && { length: cycle.length, at: (index) => [stateOf(cycle[index].target), labelOf(cycle[index].label)] },
    failure,
  });
}

export class SymbolicGraph implements CtlJudge {
  private labelling?: SymbolicLabelling<Condition>;

  constructor(
    private readonly groups: PromelaGroups,
    readonly observed: ObservedSpace,
  ) {}

  /** The diagrams are part of the search's own figure. */
  readonly memoryBytes = 0;

  /** A condition that cannot be worked out everywhere gets the benefit of the doubt. */
  *isEverTrue({ value, span }: Condition): Work<boolean> {
    const sets = yield* withPlatformLimits(this.observed.statesWhere(() => this.groups.formulas.of(value, span)));
    return sets.some((set) => set !== EMPTY);
  }

  *judge(formula: Ctl): Work<Judgement> {
    const { groups, observed } = this;
    const formulaOf = ({ value, span }: Condition) => groups.formulas.of(value, span);
    this.labelling ??= new SymbolicLabelling(observed, groups.config.constrained ?? false, formulaOf);
    const failure = yield* withPlatformLimits(this.labelling.label(formula));
    if (failure) return { run: yield* stepsOf(groups, observed.space, failure) };
    const explanation = yield* withPlatformLimits(this.labelling.explain(formula));
    const value = this.labelling.isTrue(formula, observed.product.pick(observed.initial));
    return { value, run: explanation && (yield* stepsOf(groups, observed.space, explanation)) };
  }

  *truthsAlong(check: CtlCheck, run: Run): Work<Truths<Condition>> {
    const { groups, observed, labelling } = this;
    const { states } = yield* replaying(groups.stepper, { ...check, config: groups.config }, run);
    const rows: ProductRow[] = [];
    for (let position = 0; position < states.length; position++, yield)
      rows.push([0, ...observed.space.rowOf(groups.slotsOf(states.at(position)))]);
    const parts = labelling ? subformulasOf(check.property.formula) : [];
    return new Map(parts.map((part) => [part, rows.map((row) => labelling?.isTrue(part, row) ?? false)]));
  }
}
