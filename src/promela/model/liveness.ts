// Where a variable is live: where some path reads it before overwriting it.

import { append } from "./lists.js";
import type { Action, Expression, Location, Model, Transition, Variable } from "./model.js";
import { LEAVE_D_STEP } from "./model.js";
import { storedLocations } from "./stored-locations.js";
import { expressionsOf, initialValuesOf, observerExpressions, scopesOf, withOperands, writtenBy } from "./traverse.js";

/** What an action means for the tracked variables. */
interface Effect {
  readonly reads: readonly Variable[];
  /** Those that it sets completely, whatever they held. */
  readonly overwrites: readonly Variable[];
}

interface Edge {
  readonly source: Location;
  readonly overwrites: readonly Variable[];
}

/** The variables that the expressions read, except through remote references. */
export function readBy(expressions: readonly Expression[]): Variable[] {
  return withOperands(expressions).flatMap((expression) =>
    expression.kind === "variable" ? [expression.reference.variable] : [],
  );
}

export class Liveness {
  /** Read by something other than a step or the creation of its own scope, or holding a channel. */
  readonly alwaysLive: Set<Variable>;
  /** Where a process may be in a stored state. */
  private readonly stored: ReadonlySet<Location>;
  private readonly incoming = new Map<Location, Edge[]>();
  private readonly readers = new Map<Variable, Location[]>();
  private readonly effects = new Map<Action, Effect>();

  constructor(
    model: Model,
    private readonly tracked: ReadonlySet<Variable>,
    /** Lets a caller ignore reads that cannot matter to it. */
    private readonly readsOf: (action: Action) => Variable[] = (action) => readBy(expressionsOf(action)),
  ) {
    const provided = model.proctypes.flatMap((proctype) => proctype.provided ?? []);
    const outsiders = [...scopesOf(model).flatMap(initialValuesOf), ...provided, ...observerExpressions(model)];
    this.alwaysLive = new Set([
      ...model.globals.channels.map(({ variable }) => variable),
      ...readBy(outsiders).filter(({ owner }) => owner === undefined),
      ...readBy(provided),
    ]);
    for (const part of withOperands(outsiders)) this.inspect(part);
    this.stored = storedLocations(model);
    for (const { locations } of model.proctypes) {
      for (const location of locations) {
        model.checkpoint();
        for (const transition of location.transitions) this.addTransition(location, transition, locations[transition.target]);
      }
    }
  }

  /** The locations, in `d_step`s too, where a process may read it before writing it. The search ends at any of `stopAt`. */
  whereLive(variable: Variable, stopAt?: ReadonlySet<Location>): Set<Location> {
    const live = new Set(this.readers.get(variable));
    for (const location of live) {
      if (stopAt?.has(location)) break;
      for (const { source, overwrites } of this.incoming.get(location) ?? [])
        if (!overwrites.includes(variable)) live.add(source);
    }
    return live;
  }

  mattersInStoredState(variable: Variable): boolean {
    return (
      this.alwaysLive.has(variable) || [...this.whereLive(variable, this.stored)].some((location) => this.stored.has(location))
    );
  }

  private inspect(part: Expression): void {
    if (part.kind === "remote-variable") this.alwaysLive.add(part.reference.variable);
  }

  /** Also inspects its expressions, to spare a second pass over them. */
  private effectOf(action: Action): Effect {
    const known = this.effects.get(action);
    if (known) return known;
    const mentioned: Variable[] = [];

    for (const part of withOperands(expressionsOf(action))) {
      this.inspect(part);
      if (part.kind === "variable" && this.tracked.has(part.reference.variable)) mentioned.push(part.reference.variable);
    }
    const effect = {
      reads: mentioned.length > 0 ? this.readsOf(action) : [],
      overwrites: writtenBy(action).filter((variable) => variable.cells === 1 && !mentioned.includes(variable)),
    };
    this.effects.set(action, effect);
    return effect;
  }

  private addTransition(source: Location, { action }: Transition, target: Location): void {
    if (action.kind !== "d_step") {
      const { reads, overwrites } = this.effectOf(action);
      append(this.incoming, target, { source, overwrites });
      for (const variable of reads) append(this.readers, variable, source);
      return;
    }
    append(this.incoming, action.body[0], { source, overwrites: [] });
    for (const inner of action.body) {
      for (const step of inner.transitions)
        this.addTransition(inner, step, step.target === LEAVE_D_STEP ? target : action.body[step.target]);
    }
  }
}
