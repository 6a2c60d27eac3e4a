import { stronglyConnectedComponents } from "../../logic/components.js";
import { Region } from "../../lts/next-state.js";
import type { Claim } from "../analysis/check-config.js";
import type { Automaton, Expression, Model, Proctype, Transition, Variable } from "../model/model.js";
import {
  allExpressions,
  allTransitions,
  expressionsOf,
  observerExpressions,
  usesPriorities,
  variablesWrittenIn,
  withOperands,
} from "../model/traverse.js";
import type { Reductions } from "../reduce/reductions.js";
import { type Addresses, assignAddresses } from "./addresses.js";
import { listQuantities, type Quantities } from "./layout/quantities.js";
import { Tables } from "./tables.js";

/** A model with its claims, and the facts about them that all generated code shares. */
export class System {
  readonly claims: readonly Claim[];
  readonly quantities: Quantities;
  readonly addresses: Addresses;
  readonly tables: Tables;
  readonly written: ReadonlySet<Variable>;
  /** The proctypes that some `run` starts. */
  readonly runnable: readonly Proctype[];
  readonly usesLast: boolean;
  readonly usesTimeout: boolean;
  readonly usesPriorities: boolean;
  /** Whether a process can ever hold control. */
  readonly usesAtomic: boolean;
  readonly usesRendezvous: boolean;
  /** The sends that reset variables, numbered from 1 so that a rendezvous's receiver can be told which one it matches. */
  readonly resettingSends: ReadonlyMap<Transition, number>;
  /** Whether a process or the trace asks where a process is, so that locations must be up to date after every step. */
  readonly readsLocations: boolean;
  /** Shared code numbers the locations of all proctypes from 1, in order. */
  readonly proctypeByCode: readonly number[];
  readonly regionByClaimCode: readonly number[];

  constructor(
    readonly model: Model,
    claims: readonly Automaton[],
    /** Whether any of its checks looks for cycles. Otherwise the stepper needs no code for fairness. */
    readonly seeksCycles: boolean,
    readonly reductions: Reductions = {},
  ) {
    const transitions = model.proctypes.flatMap(({ locations }) => allTransitions(locations));
    const expressions = allExpressions(model);
    const kinds = new Set(expressions.map(({ kind }) => kind));
    const runs = expressions.filter((expression) => expression.kind === "run");
    const ownExpressions = withOperands(transitions.flatMap(({ action }) => expressionsOf(action)));

    this.written = variablesWrittenIn(model);
    this.runnable = [...new Set(runs.map(({ proctype }) => model.proctypes[proctype]))];
    this.usesLast = kinds.has("last");
    this.usesTimeout = kinds.has("timeout");
    this.usesPriorities = usesPriorities(model, expressions);
    this.usesRendezvous = model.channelTypes.some(({ capacity }) => capacity === 0);
    this.usesAtomic = transitions.some(({ keepsControl }) => keepsControl) || reductions.stubborn !== undefined;
    const sends = this.usesRendezvous ? transitions.filter(({ action, resets }) => action.kind === "send" && resets) : [];
    this.resettingSends = new Map(sends.map((send, index) => [send, index + 1]));

    const traced = withOperands(observerExpressions({ properties: [], conditions: [], trace: model.trace }));
    this.readsLocations = [...ownExpressions, ...traced].some(readsLocation);
    this.proctypeByCode = [0, ...model.proctypes.flatMap(({ id, locations }) => locations.map(() => id))];

    let firstCode = 1;
    this.claims = claims.map((automaton) => {
      firstCode += automaton.locations.length;
      return { automaton, firstCode: firstCode - automaton.locations.length };
    });
    this.regionByClaimCode = [Region.outside, ...claims.flatMap(claimRegions)];
    this.quantities = listQuantities(model, this.written);
    this.addresses = assignAddresses(model, this.quantities.keys);
    this.tables = new Tables(this.addresses.tables);
  }
}

function readsLocation({ kind }: Expression): boolean {
  return kind === "remote-label" || kind === "pc-value" || kind === "enabled" || kind === "non-progress";
}

/** The nested search is only needed where the claim can cycle through an accepting location. */
export function claimRegions({ locations }: Automaton): number[] {
  const regions = locations.map((): number => Region.outside);
  const targetsOf = (index: number): number[] => locations[index].transitions.map(({ target }) => target);
  for (const members of stronglyConnectedComponents(locations.length, targetsOf)) {
    const cyclic = members.length > 1 || targetsOf(members[0]).includes(members[0]);
    if (!cyclic || !members.some((index) => locations[index].accepting && !locations[index].validEnd)) continue;
    for (const index of members) regions[index] = locations[index].accepting ? Region.accepting : Region.inside;
  }
  return regions;
}
