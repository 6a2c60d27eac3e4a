// Decides which `hidden` globals can really be left out of the stored states.
// One can if it is dead in every state that may be stored: each process writes it before any read that matters.
import type { Catalogue } from "./catalogue.js";
import {
  type Action,
  type Expression,
  LEAVE_D_STEP,
  type Location,
  type Model,
  type Transition,
  type Variable,
} from "./model.js";
import { storedLocations } from "./stored-locations.js";
import { expressionsOf, observerExpressions, withOperands, writtenBy } from "./traverse.js";

/** What an action means for the hidden variables. */
interface Effect {
  readonly reads: readonly Variable[];
  /** Those that it sets completely, whatever they held. */
  readonly overwrites: readonly Variable[];
}

interface Edge {
  readonly source: Location;
  readonly overwrites: readonly Variable[];
}

/** `declarations` holds the flat variables of each hidden declarator. Those that must stay in the state draw a warning. */
export function findScratch(declarations: readonly (readonly Variable[])[], model: Model, catalogue: Catalogue): Variable[] {
  if (declarations.length === 0) return [];
  const liveness = new Liveness(model, new Set(declarations.flat()));
  return declarations.flatMap((variables) => {
    const scratch = variables.filter((variable) => !liveness.mattersInStoredState(variable));
    if (scratch.length < variables.length) {
      const [{ span, path }] = variables;
      const message = `\`${path[0].name}\` stays in the state although it is \`hidden\`, since its value may matter from one step to the next`;
      catalogue.warn(
        "hidden-kept",
        span,
        message,
        "leaving it out could hide errors; set it before reading it, in the same `d_step`",
      );
    }
    return scratch;
  });
}

function readBy(expressions: readonly Expression[]): Variable[] {
  return withOperands(expressions).flatMap((expression) =>
    expression.kind === "variable" ? [expression.reference.variable] : [],
  );
}

/** Whether evaluating it can neither fail nor start a process, whatever the variables hold. */
function isHarmless(expression: Expression): boolean {
  return withOperands([expression]).every((part) => {
    if (part.kind === "variable") {
      return part.reference.subscripts.every(
        ({ index, length }) => index.kind === "constant" && index.value >= 0 && index.value < length,
      );
    }
    if (part.kind === "binary" && (part.operator === "/" || part.operator === "%"))
      return part.right.kind === "constant" && part.right.value !== 0;
    return ["constant", "unary", "binary", "conditional", "pid"].includes(part.kind);
  });
}

/** Leaves out what is only printed, or only used to update itself. */
function significantReads(action: Action): Variable[] {
  const expressions = expressionsOf(action);
  if (action.kind === "print") return readBy(expressions.filter((expression) => !isHarmless(expression)));
  if (action.kind !== "assign" || !isHarmless(action.value)) return readBy(expressions);
  const { variable, subscripts } = action.target;
  return [...readBy(subscripts.map(({ index }) => index)), ...readBy([action.value]).filter((read) => read !== variable)];
}

function append<Key, Value>(map: Map<Key, Value[]>, key: Key, value: Value): void {
  const values = map.get(key);
  if (values) values.push(value);
  else map.set(key, [value]);
}

class Liveness {
  /** Where a process may be in a stored state. */
  private readonly stored: ReadonlySet<Location>;
  private readonly incoming = new Map<Location, Edge[]>();
  private readonly readers = new Map<Variable, Location[]>();
  /** Read by something other than a step, or holding a channel. */
  private readonly alwaysLive: ReadonlySet<Variable>;
  private readonly effects = new Map<Action, Effect>();

  constructor(
    model: Model,
    private readonly hidden: ReadonlySet<Variable>,
  ) {
    const scopes = [model.globals, ...model.proctypes.map(({ locals }) => locals)];
    this.alwaysLive = new Set([
      ...model.globals.channels.map(({ variable }) => variable),
      ...readBy(scopes.flatMap(({ initialisers }) => initialisers.flatMap(({ values }) => values))),
      ...readBy(model.proctypes.flatMap(({ provided }) => provided ?? [])),
      ...readBy(observerExpressions(model)),
    ]);
    this.stored = storedLocations(model);
    for (const { locations } of model.proctypes) {
      for (const location of locations) {
        for (const transition of location.transitions) this.addTransition(location, transition, locations[transition.target]);
      }
    }
  }

  mattersInStoredState(variable: Variable): boolean {
    if (this.alwaysLive.has(variable)) return true;
    const live = new Set(this.readers.get(variable));
    for (const location of live) {
      if (this.stored.has(location)) return true;
      for (const { source, overwrites } of this.incoming.get(location) ?? [])
        if (!overwrites.includes(variable)) live.add(source);
    }
    return false;
  }

  private effectOf(action: Action): Effect {
    const known = this.effects.get(action);
    if (known) return known;
    const mentioned: Variable[] = [];
    for (const part of withOperands(expressionsOf(action))) {
      if (part.kind === "variable" && this.hidden.has(part.reference.variable)) mentioned.push(part.reference.variable);
    }
    const effect = {
      reads: mentioned.length > 0 ? significantReads(action) : [],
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
