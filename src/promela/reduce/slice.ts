// Drops the variables and message fields that cannot influence a check. Their statements stay, as steps that do nothing.

import { memoize } from "../../text/memoize.js";
import { type ConeOfInfluence, isOnlyEvaluated } from "../analysis/cone-of-influence.js";
import type { Facts } from "../analysis/facts.js";
import type { Hazard } from "../analysis/hazards.js";
import type { Observer } from "../analysis/observer.js";
import { binary, ZERO } from "../analysis/queries.js";
import type { Action, Expression, Initialiser, Location, Model, Pattern, Scope } from "../model/model.js";
import { expressionsOf } from "../model/traverse.js";
import { withProctypes, withTransitions } from "./rewrite.js";

const IGNORED: Pattern = { kind: "ignore" };

function evaluating(hazards: readonly (Hazard | undefined)[]): Action {
  return { kind: "evaluate", values: hazards.flatMap((hazard) => hazard?.expression ?? []) };
}

export class Slicer {
  readonly model: Model;
  /** Whether some step no longer stores or sends a value. */
  dropped = false;
  private readonly sliced = memoize((action: Action) => this.action(action));

  constructor(
    private readonly whole: Model,
    private readonly facts: Facts,
    private readonly observer: Observer,
    private readonly cone: ConeOfInfluence,
  ) {
    const scope = (own: Scope): Scope => ({ ...own, initialisers: this.initialisers(own.initialisers) });
    this.model = withProctypes({ ...whole, globals: scope(whole.globals) }, ({ locals, locations }) => ({
      locals: scope(locals),
      locations: this.locations(locations),
    }));
  }

  private locations(locations: readonly Location[]): Location[] {
    return withTransitions(locations, (transition) => ({ ...transition, action: this.sliced(transition.action) }));
  }

  private drop<T>(replacement: T): T {
    this.dropped = true;
    return replacement;
  }

  /** An expression that is zero, and fails where `value` fails. */
  private blank(value: Expression): Expression {
    const hazard = this.facts.hazards.of(value);
    return hazard ? binary("&", hazard.expression, ZERO) : ZERO;
  }

  private initialisers(all: readonly Initialiser[]): Initialiser[] {
    return all.flatMap((initialiser) => {
      if (this.cone.has(initialiser.variable)) return [initialiser];
      const values = initialiser.values.map((value) => this.blank(value));
      return values.every((value) => value === ZERO) ? [] : [{ ...initialiser, values }];
    });
  }

  private action(action: Action): Action {
    this.whole.checkpoint();
    const { cone } = this;
    const { hazards } = this.facts;
    switch (action.kind) {
      case "assign":
        if (cone.has(action.target.variable)) return action;
        return this.drop(evaluating([hazards.ofReference(action.target), hazards.of(action.value)]));
      case "initialise":
        return { ...action, initialisers: this.initialisers(action.initialisers) };
      case "send": {
        const isInCone = (index: number): boolean => cone.fieldsAt(action.channel, index).some((field) => cone.has(field));
        const values = action.values.map((value, index) => (isInCone(index) ? value : this.drop(this.blank(value))));
        return { ...action, values };
      }
      case "receive": {
        const isDropped = (pattern: Pattern): boolean => pattern.kind === "store" && !cone.has(pattern.target.variable);
        return { ...action, patterns: action.patterns.map((pattern) => (isDropped(pattern) ? this.drop(IGNORED) : pattern)) };
      }
      case "d_step":
        return { ...action, body: this.locations(action.body) };
      default:
        return isOnlyEvaluated(action, this.observer)
          ? evaluating(expressionsOf(action).map((value) => hazards.of(value)))
          : action;
    }
  }
}
