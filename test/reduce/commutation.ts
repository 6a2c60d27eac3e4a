// The slow checker of symmetry. On every state of a small model it tries each exchange of two members that the analysis has claimed.
import { defineChecks, stepperFor } from "../../src/promela/checks.js";
import { Header } from "../../src/promela/codegen/layout/unpacked.js";
import { System } from "../../src/promela/codegen/system.js";
import { snapshotOf } from "../../src/promela/interpreter/inspect.js";
import { isFailure, macroStep, stepsOf } from "../../src/promela/interpreter/macro-step.js";
import { keyOf } from "../../src/promela/interpreter/stepper.js";
import { loadModel } from "../../src/promela/load.js";
import { endOf } from "../../src/promela/model/traverse.js";
import { reduce } from "../../src/promela/reduce/reduce.js";
import { imageOf } from "../../src/promela/reduce/symmetry/sorts.js";

const MAX_STATES = 1500;
/** The globals of the tests that may start with an id. */
const UNREAD = ["owner", "turn"];
const IDENTITY = new Map();

export function reducedCheck(text, name, options = {}) {
  const { model } = loadModel({ path: "m.pml", text });
  const [check] = defineChecks(model, [name], options).checks;
  return { check, ...reduce(model, check.config, check.property, { testsAssumptions: true }) };
}

class Graph {
  constructor({ check, model, reductions: { symmetry } }) {
    const claims = check.config.claim ? [check.config.claim.automaton] : [];
    const system = new System(model, claims, check.config.cycles !== undefined, { symmetry });
    Object.assign(this, { symmetry, model, stepper: stepperFor(system), config: { ...check.config, claim: system.claims[0] } });
    this.states = new Map();
    const add = (state) =>
      this.states.has(keyOf(state)) || this.states.set(keyOf(state), { state, snapshot: this.snapshotOf(state) });
    add(this.stepper.initial(this.config));
    for (const node of this.states.values()) {
      if (this.states.size > MAX_STATES) break;
      node.endings = [...macroStep(this.stepper, this.config, node.state)].flat();
      for (const ending of node.endings) if (!isFailure(ending)) add(ending.state);
    }
  }

  snapshotOf(state) {
    const { layout, system } = this.stepper;
    return { ...snapshotOf(layout, state), claim: layout.claim.valueIn(state, 0) - (system.claims[0]?.firstCode ?? 0) };
  }

  textOf(snapshot, permutation) {
    const { sorts, lastExactRemoval } = this.symmetry;
    const parts = [...imageOf(snapshot, sorts, permutation, lastExactRemoval)].sort();
    const isRemoved = snapshot.processes.length <= lastExactRemoval;
    return `${parts.join(" ")} claim ${sorts.locationsOf(undefined).image(snapshot.claim, permutation)} ${isRemoved}`;
  }

  /** Whether a removal that nothing can see is still to come. The state after it stands for this one. */
  awaitsRemoval({ processes }) {
    const top = processes.at(-1);
    return processes.length - 1 > this.symmetry.lastExactRemoval && top.location === endOf(top.proctype);
  }

  /** Who can move where, whether something can fail, and what the check can see. */
  behaviourOf({ state, endings, snapshot }, permutation) {
    const { pids } = this.symmetry.sorts;
    const moves = endings.map((ending) => {
      const [[mover = -1] = []] = stepsOf(ending.path);
      const process = snapshot.processes[mover];
      const who =
        process?.location === endOf(process?.proctype ?? { locations: [] }) ? "removal" : pids.image(mover, permutation);
      return `${who}: ${isFailure(ending) ? "fails" : this.textOf(this.states.get(keyOf(ending.state)).snapshot, permutation)}`;
    });
    // A step that can fail ends the search, so where else it could go makes no difference.
    const outcomes = moves.some((move) => move.endsWith("fails")) ? moves.filter((move) => move.endsWith("fails")) : moves;
    const conditions = (this.config.observed ?? []).filter((condition) => !this.symmetry.premises.flat().includes(condition));
    const seen = conditions.map((condition) => this.stepper.observe(this.config, state, condition));
    return JSON.stringify([[...new Set(outcomes)].sort(), state[Header.region], seen]);
  }

  exchangesIn({ processes }) {
    const { groups, members, starter } = this.symmetry;
    const isStarting = starter?.isStarting[processes[starter.pid]?.location];
    if (isStarting && !starter.sortsEarly) return [];
    return groups.flatMap(({ first, size, roles }) => {
      const own = members.slice(first, first + size).filter((_, index) => !isStarting || roles.at(-1)[index] < processes.length);
      return own.slice(1).map((member) => new Map([own[0], member].map((from, index, pair) => [from, pair[1 - index]])));
    });
  }

  /** The permutation that the generated code says it has applied. */
  sorted(state) {
    const { groups, members } = this.symmetry;
    const { state: stored, formerPids } = this.stepper.representative({ ...this.config, symmetry: true }, state);
    const entries = groups.flatMap(({ first, roles: [pids] }) =>
      pids.map((pid, index) => [members[first + pids.indexOf(formerPids[pid])], members[first + index]]),
    );
    return { stored, permutation: new Map(entries) };
  }
}

/** Gives a line for the first fault of each kind, and adds what it has tried to `covered`. */
export function commutationFaults(text, name, options, covered = new Set()) {
  const reduced = reducedCheck(text, name, options);
  if (!reduced.reductions.symmetry) return [];
  const graph = new Graph(reduced);
  const isComplete = graph.states.size <= MAX_STATES;
  covered.add(isComplete ? "every state permuted" : "some states permuted");
  const settled = [...graph.states.values()].filter(({ snapshot }) => !graph.awaitsRemoval(snapshot));
  const byText = new Map(settled.map((node) => [graph.textOf(node.snapshot, IDENTITY), node]));
  const fails = settled.some(({ endings }) => endings?.some(isFailure));
  // A global that is written before it is read may start with anything.
  const { sorts } = graph.symmetry;
  const [{ snapshot: start }] = graph.states.values();
  const holdsUnreadValue = ({ globals }, exchange) =>
    [...globals].some(([variable, [value]]) => {
      const isFirst = variable.cells === 1 && value === start.globals.get(variable)[0];
      return isFirst && UNREAD.includes(variable.path[0].name) && sorts.valuesOf(variable)?.image(value, exchange) !== value;
    });
  const faults = new Map();
  const complain = (kind, { snapshot }) =>
    faults.has(kind) || faults.set(kind, `${name}: ${kind} at ${graph.textOf(snapshot, IDENTITY)}`);
  for (const node of graph.states.values()) {
    const { stored, permutation } = graph.sorted(node.state);
    if (graph.textOf(graph.snapshotOf(stored), IDENTITY) !== graph.textOf(node.snapshot, permutation))
      complain("the generated code does not apply its permutation", node);
  }
  for (const node of settled) {
    for (const exchange of graph.exchangesIn(node.snapshot)) {
      const image = byText.get(graph.textOf(node.snapshot, exchange));
      // A claim may drop the runs in which the removals or the starts come in another order.
      const mustExist =
        isComplete && graph.symmetry.startsEvenly && !fails && !graph.config.claim && !holdsUnreadValue(node.snapshot, exchange);
      if (!image && mustExist) complain("a permuted state is not reachable", node);
      if (image?.endings && node.endings && graph.behaviourOf(node, exchange) !== graph.behaviourOf(image, IDENTITY))
        complain(`the exchange ${[...exchange.keys()]} does not commute with the steps`, node);
    }
  }
  return [...faults.values()];
}
