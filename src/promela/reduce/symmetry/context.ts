// What the parts of the symmetry analysis know about a model.

import { memoize } from "../../../text/memoize.js";
import { isOperator, UNKNOWN, valueIn } from "../../analysis/concrete.js";
import type { Facts } from "../../analysis/facts.js";
import { scalarIn } from "../../analysis/queries.js";
import type { Startup } from "../../analysis/startup.js";
import { Liveness } from "../../model/liveness.js";
import type { Expression, Location, Model, Variable } from "../../model/model.js";
import { storedLocations } from "../../model/stored-locations.js";
import { operandsOf, variablesWrittenIn } from "../../model/traverse.js";
import { flowGraphOf, type Node } from "./flow-graph.js";

export class Context {
  readonly written: ReadonlySet<Variable>;
  readonly graphOf = memoize(flowGraphOf);
  private stored?: ReadonlySet<Location>;
  private readonly liveness: Liveness;
  private readonly liveAt = memoize((variable: Variable): ReadonlySet<Location> => this.liveness.whereLive(variable));
  private readonly constants = new Map<number | undefined, (expression: Expression) => number>();

  constructor(
    readonly model: Model,
    readonly facts: Facts,
    readonly startup: Startup,
    /** Whether the search will test the `Assumptions`. */
    readonly mayAssume: boolean,
  ) {
    this.written = variablesWrittenIn(model);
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

  /** Whether it is a scalar whose value is put in the place of each read. */
  isConstant(variable: Variable): boolean {
    const isSeenByOthers = variable.owner !== undefined && this.liveness.alwaysLive.has(variable);
    return !this.written.has(variable) && !isSeenByOthers && variable.path.every(({ length }) => length === undefined);
  }

  /** Gives the value of each expression that is made of constants alone, for the process with this pid or for the claim. */
  constantsOf(pid: number | undefined): (expression: Expression) => number {
    const { globals, processes } = this.startup;
    const find = (expression: Expression): number => {
      if (expression.kind === "constant") return expression.value | 0;
      if (expression.kind === "pid") return pid ?? 0;
      if (isOperator(expression))
        return operandsOf(expression).some((operand) => Number.isNaN(known(operand))) ? UNKNOWN : valueIn(expression, known);
      const variable = scalarIn(expression);
      if (!variable || !this.isConstant(variable)) return UNKNOWN;
      return (variable.owner === undefined ? globals : processes[pid ?? -1]?.values)?.get(variable)?.[0] ?? UNKNOWN;
    };
    const known: (expression: Expression) => number = this.constants.get(pid) ?? memoize(find);
    this.constants.set(pid, known);
    return known;
  }
}
