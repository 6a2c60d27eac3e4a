// What the parts of the symmetry analysis know about a model.

import { memoize } from "../../../text/memoize.js";
import { isOperator, UNKNOWN, type Valuation, valueIn } from "../../analysis/concrete.js";
import type { Facts } from "../../analysis/facts.js";
import { type Startup, valuationIn } from "../../analysis/startup.js";
import { Liveness } from "../../model/liveness.js";
import type { Expression, Location, Model, Variable } from "../../model/model.js";
import { storedLocations } from "../../model/stored-locations.js";
import { operandsOf, variablesWrittenIn } from "../../model/traverse.js";
import { flowGraphOf, type Node } from "./flow-graph.js";
import { type Matrices, matricesIn } from "./matrices.js";

export class Context {
  readonly written: ReadonlySet<Variable>;
  readonly matrices: Matrices;
  readonly graphOf = memoize(flowGraphOf);
  private stored?: ReadonlySet<Location>;
  private readonly liveness: Liveness;
  private readonly liveAt = memoize((variable: Variable): ReadonlySet<Location> => this.liveness.whereLive(variable));
  private readonly constants = new Map<number | undefined, Valuation>();

  constructor(
    readonly model: Model,
    readonly facts: Facts,
    readonly startup: Startup,
    /** Whether the search will test the `Assumptions`. */
    readonly mayAssume: boolean,
  ) {
    this.written = variablesWrittenIn(model);
    this.matrices = matricesIn(model, facts, this.written);
    this.liveness = new Liveness(model, new Set(model.variables));
  }

  /** Whether a process may be there in a stored state. */
  isStored({ location }: Pick<Node, "location">): boolean {
    this.stored ??= storedLocations(this.model);
    return this.stored.has(location);
  }

  isLive(variable: Variable, { location }: Pick<Node, "location">): boolean {
    return this.liveness.alwaysLive.has(variable) || this.liveAt(variable).has(location);
  }

  /** Whether it is a scalar that only one process at a time can read, and that a step writes. It may hold ids in just some places. */
  readonly isPrivate = memoize(
    (variable: Variable): boolean =>
      variable.path.every(({ length }) => length === undefined) &&
      this.written.has(variable) &&
      !this.liveness.alwaysLive.has(variable) &&
      (variable.owner !== undefined || !this.liveness.mattersInStoredState(variable)),
  );

  /** Whether no access to it can conflict with another process, or show in the check. */
  isUnshared(variable: Variable): boolean {
    return !this.written.has(variable) || (variable.owner !== undefined && !this.liveness.alwaysLive.has(variable));
  }

  /** Whether it is a scalar whose value is put in the place of each read. */
  isConstant(variable: Variable): boolean {
    const isSeenByOthers = variable.owner !== undefined && this.liveness.alwaysLive.has(variable);
    return !this.written.has(variable) && !isSeenByOthers && variable.path.every(({ length }) => length === undefined);
  }

  /** Gives the value of each expression that is made of constants alone, for the process with this pid or for the claim. */
  constantsOf(pid: number | undefined): Valuation {
    const made = this.constants.get(pid);
    if (made) return made;
    const leaves = valuationIn(this.startup, pid, (variable) => this.isConstant(variable));
    const known: Valuation = memoize((expression: Expression): number => {
      if (!isOperator(expression)) return valueIn(expression, leaves);
      return operandsOf(expression).some((operand) => Number.isNaN(known(operand))) ? UNKNOWN : valueIn(expression, known);
    });
    this.constants.set(pid, known);
    return known;
  }
}
