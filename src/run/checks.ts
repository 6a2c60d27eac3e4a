// Which checks a model has, and what each asks of the engine.
import { weightOf } from "../engine/lower/parts.js";
import { Stepper } from "../engine/stepper.js";
import { type Claim, claimRegions, Region, type Rules, System } from "../engine/system.js";
import { claimOf } from "../logic/claim.js";
import type { Location, Model, Property } from "../model/model.js";
import { refuse } from "../syntax/diagnostic.js";

export interface CheckOptions {
  /** Weak fairness between processes. */
  readonly fair?: boolean;
  /** Strong fairness between processes. */
  readonly strongFair?: boolean;
  /** A failed assertion acts as `skip`. */
  readonly ignoreAssertions?: boolean;
  readonly ignoreEndStates?: boolean;
  /** A valid end state must also have no message left, as with pan's `-q`. */
  readonly emptyChannels?: boolean;
  /** A send to a full channel loses its message, as with SPIN's `-m`. */
  readonly loseMessages?: boolean;
}

export interface Check {
  readonly name: string;
  readonly rules: Rules;
  readonly property?: Property;
}

const BUILT_IN = ["safety", "acceptance", "progress"];

export function knownChecks({ properties }: Model): string[] {
  return [...BUILT_IN, ...properties.map(({ name }) => name)];
}

export function defaultChecks(model: Model): string[] {
  const has = (label: (location: Location) => boolean): boolean => model.proctypes.some(({ locations }) => locations.some(label));
  const left = [
    ...(has(({ accepting }) => accepting) ? [] : ["acceptance"]),
    ...(has(({ progress }) => progress) ? [] : ["progress"]),
  ];
  return knownChecks(model).filter((name) => !left.includes(name));
}

function rulesOf(
  name: string,
  claim: Claim | undefined,
  { fair = false, ignoreAssertions, ignoreEndStates, emptyChannels, loseMessages }: CheckOptions,
): Rules {
  if (name === "safety")
    return {
      assertions: !ignoreAssertions,
      endStates: !ignoreEndStates,
      trace: true,
      stutter: false,
      fair: false,
      emptyChannels,
      loseMessages,
    };
  const liveness = { assertions: false, endStates: false, trace: false, stutter: true, fair, loseMessages };
  if (name === "progress") return { ...liveness, cycles: "no-progress", stutter: false };
  if (!claim) return { ...liveness, cycles: "accept-labels" };
  // Every finite run goes on to a fair one, so fairness cannot change the verdict on a claim that only fails finitely.
  const finite = claimRegions(claim.automaton).every((region) => region === Region.outside);
  return finite ? { ...liveness, claim, fair: false } : { ...liveness, claim, cycles: "claim" };
}

/** Code is split between locations, so only a single location can outgrow a WebAssembly function. */
function stepperFor(system: System, walks: boolean): Stepper {
  try {
    return new Stepper(system, walks);
  } catch (error) {
    if (!(error instanceof WebAssembly.CompileError && /maximum function size|br_table/.test(error.message))) throw error;
    const automata = [...system.model.proctypes, ...system.claims.map(({ automaton }) => automaton)];
    const { span } = automata
      .flatMap(({ locations }) => locations.map(({ span, transitions }) => ({ span, weight: weightOf(transitions) })))
      .reduce((heaviest, next) => (next.weight > heaviest.weight ? next : heaviest));
    const message = "the code for this step passes WebAssembly's limit on the size of one function";
    refuse("limit-exceeded", span, message, "split it into several steps, or replace repeated text by a loop");
  }
}

/** Compiles a model once for all of these checks, which must be known. */
export function compileChecks(
  model: Model,
  names: readonly string[],
  options: CheckOptions,
  walks = false,
): { stepper: Stepper; checks: Check[] } {
  const properties = model.properties.filter(({ name }) => names.includes(name));
  const system = new System(model, properties.map(claimOf));
  const checks = names.map((name) => {
    const index = properties.findIndex((property) => property.name === name);
    return { name, rules: rulesOf(name, system.claims[index], options), property: properties[index] };
  });
  return { stepper: stepperFor(system, walks), checks };
}
