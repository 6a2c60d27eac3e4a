// Which checks a model has, and what each asks of the engine.

import type { Truths } from "../logic/evidence.js";
import { Region } from "../lts/next-state.js";
import type { Checkpoint } from "../text/checkpoint.js";
import { refuse } from "../text/diagnostic.js";
import { CodeTooLarge } from "../wasm/module.js";
import type { CheckConfig, Claim } from "./analysis/check-config.js";
import { claimOf, claimUnder } from "./claims/claim.js";
import { continued } from "./claims/continued.js";
import { heaviestStep } from "./codegen/lower/parts.js";
import { claimRegions, System } from "./codegen/system.js";
import type { StepperOptions } from "./interpreter/stepper.js";
import { Stepper } from "./interpreter/stepper.js";
import { asReachability } from "./model/ctl.js";
import type { Automaton, Condition, Constraint, Location, Model, Property } from "./model/model.js";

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
  /** A run that ends does not repeat its last state, as with pan's `-DNOSTUTTER`. CTL is not affected. */
  readonly noStutter?: boolean;
  /** The model's `fairness` blocks do not apply. */
  readonly ignoreFairness?: boolean;
}

interface DefinitionOptions extends CheckOptions {
  /** The search cannot judge fairness pairs, so a formula that has one among its premises is translated whole. */
  readonly translatesPairs?: boolean;
}

export interface Check {
  readonly name: string;
  readonly config: CheckConfig;
  readonly property?: Property;
  /** For CTL: the configuration that records the whole graph. It is also `config`, unless a claim can answer on the fly. */
  readonly graphConfig?: CheckConfig;
  /** For CTL: what a search has found out about the states of the one run that is to be replayed. */
  readonly truths?: Truths<Condition>;
  /** Whether a cycle could violate the property, and none is sought. */
  readonly skipsCycles?: boolean;
}

export interface CtlCheck extends Check {
  readonly property: Extract<Property, { kind: "ctl" }>;
  readonly graphConfig: CheckConfig;
}

export function isCtl(check: Check): check is CtlCheck {
  return check.property?.kind === "ctl";
}

/** Whether the check holds if a goal is reached, and is answered on the fly. */
export function seeksWitness({ property }: Check): boolean {
  return property?.kind === "ctl" && asReachability(property.formula)?.wanted === true;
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

const isPair = ({ request }: Constraint): boolean => request !== undefined;

const UNFAIR = { fair: false, strongFair: false, fairOptions: false, hasPairs: false } as const;

function livenessConfig(
  { fairness, fairOptions }: Model,
  { fair = false, strongFair = false, loseMessages, noStutter }: CheckOptions,
): CheckConfig {
  const fairnesses = {
    fair: fair || strongFair,
    strongFair,
    constrained: fairness.length > 0,
    fairOptions: fairOptions.length > 0,
    hasPairs: fairness.some(isPair) || fairOptions.some(({ strong }) => strong),
  };
  return { assertions: false, endStates: false, trace: false, stutter: !noStutter, ...fairnesses, loseMessages };
}

function builtInCheck(name: string, model: Model, options: CheckOptions): Check {
  const liveness = livenessConfig(model, options);
  if (name === "progress") return { name, config: { ...liveness, cycles: "no-progress", stutter: false } };
  if (name === "acceptance") return { name, config: { ...liveness, cycles: "accept-labels" } };
  const { ignoreAssertions, ignoreEndStates, emptyChannels, loseMessages } = options;
  const sought = { assertions: !ignoreAssertions, endStates: !ignoreEndStates, trace: true };
  return { name, config: { ...sought, stutter: false, fair: false, emptyChannels, loseMessages } };
}

function claimConfig(claim: Claim, liveness: CheckConfig): CheckConfig {
  // Every finite run goes on to one that is fair to the processes and options, so that cannot matter to a claim that only fails finitely.
  const finite = !liveness.constrained && claimRegions(claim.automaton).every((region) => region === Region.outside);
  if (finite) return { ...liveness, claim, ...UNFAIR };
  return { ...liveness, claim, cycles: "claim", hasPairs: liveness.hasPairs || claim.automaton.premises?.some(isPair) };
}

/** Leaves of an `ltl` or `never` block only the violations that a finite run shows. */
export function withoutCycles(check: Check): Check {
  const { config } = check;
  if (config.cycles !== "claim" || config.constrained || isCtl(check)) return check;
  return { ...check, skipsCycles: true, config: { ...config, cycles: undefined, ...UNFAIR } };
}

function propertyCheck(property: Property, claim: Claim | undefined, model: Model, options: CheckOptions): Check {
  const { name } = property;
  const liveness = livenessConfig(model, property.kind === "ctl" ? { ...options, noStutter: false } : options);
  const observed = property.kind === "never" ? [] : property.premises.map(({ condition }) => condition);
  const graphConfig: CheckConfig = { ...liveness, cycles: "any", recordsGraph: true, observed: model.conditions };
  const config = claim ? { ...claimConfig(claim, liveness), observed } : graphConfig;
  return property.kind === "ctl" ? { name, config, property, graphConfig } : { name, config, property };
}

function automatonFor(
  property: Property,
  model: Model,
  options: DefinitionOptions,
  checkpoint?: Checkpoint,
): Automaton | undefined {
  const premises = property.kind === "ltl" && !options.noStutter ? property.fairPremises : undefined;
  if (premises && !(options.translatesPairs && premises.constraints.some(isPair)))
    return claimUnder(premises, property.span, checkpoint);
  const claim = claimOf(property, checkpoint);
  return claim && model.fairness.length > 0 ? continued(claim) : claim;
}

/** Code is split between locations, so only a single location can outgrow a WebAssembly function. */
export function stepperFor(system: System, options?: StepperOptions): Stepper {
  try {
    return new Stepper(system, options);
  } catch (error) {
    if (!(error instanceof CodeTooLarge)) throw error;
    const { span } = heaviestStep([...system.model.proctypes, ...system.claims.map(({ automaton }) => automaton)]);
    refuse("limit-exceeded", span, error.message, "split it into several steps, or replace repeated text by a loop");
  }
}

/** The names must be known. */
export function defineChecks(
  given: Model,
  names: readonly string[],
  options: DefinitionOptions,
  checkpoint?: Checkpoint,
): { system: System; checks: Check[] } {
  const model = options.ignoreFairness ? { ...given, fairness: [], fairOptions: [] } : given;
  const properties = model.properties.filter(({ name }) => names.includes(name));
  const automata = properties.map((property) => automatonFor(property, model, options, checkpoint));
  const system = new System(
    model,
    automata.filter((automaton) => automaton !== undefined),
    names.some((name) => name !== "safety"),
  );
  const checks = names.map((name) => {
    const index = properties.findIndex((property) => property.name === name);
    const claim = system.claims.find(({ automaton }) => automaton === automata[index]);
    return index < 0 ? builtInCheck(name, model, options) : propertyCheck(properties[index], claim, model, options);
  });
  return { system, checks };
}

/** Compiles a model once for all of these checks. */
export function compileChecks(
  model: Model,
  names: readonly string[],
  options: CheckOptions,
  walks = false,
): { stepper: Stepper; checks: Check[] } {
  const { system, checks } = defineChecks(model, names, options);
  return { stepper: stepperFor(system, { walks }), checks };
}
