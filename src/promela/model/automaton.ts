// Turns a flow graph into locations and transitions.

import { SKIP } from "./actions.js";
import type { Environment } from "./environment.js";
import { fairOptionsOf } from "./fair-options.js";
import { type Flow, type FlowNode, Mark } from "./flow.js";
import { JumpResolver } from "./jumps.js";
import { moveMarksPastGuards } from "./marks.js";
import { type Action, type Automaton, LEAVE_D_STEP, type Location, type Statement, type Transition } from "./model.js";
import type { ProctypeEntry } from "./remotes.js";
import type { ModelTables } from "./tables.js";

/** Also fills in the locations of the proctype's labels that remote references name, and lists its fair options. */
export function buildAutomaton(flow: Flow, { tables, diagnostics }: Environment, proctype?: ProctypeEntry): Automaton {
  const references = (proctype?.remoteLabels ?? []).map(({ label, locations }) => {
    const labels = flow.labels.get(label.text) ?? [];
    return { label, locations, nodes: labels.flatMap(({ node, blocks }) => [node, ...blocks]) };
  });
  for (const { nodes } of references) for (const node of nodes) node.hasRemoteLabel = !node.dStep;

  const builder = new AutomatonBuilder(tables);
  moveMarksPastGuards(flow, builder.jumps, diagnostics);
  const indices = new Map<FlowNode, number>();
  const locations = builder.explore(builder.jumps.skipJumps(flow.first), indices);

  for (const { label, locations: referenced, nodes } of references) {
    referenced.push(...nodes.flatMap((node) => indices.get(node) ?? []));
    if (referenced.length > 0) continue;
    const hint = "a process cannot wait at a guard, inside a `d_step` or in dead code; label the `if`, `do` or `d_step` itself";
    diagnostics.warn("label-never-reached", label.span, `no process is ever at \`${label.text}\`, so this is always false`, hint);
  }
  if (proctype?.fairLabels.length) {
    const offered = new Set(locations.flatMap(({ transitions }) => transitions.map(({ statement }) => statement)));
    const firstSteps = (node: FlowNode): Statement[] =>
      builder.jumps
        .guardsOf(node)
        .flatMap((guard) => builder.statementOf(guard) ?? [])
        .filter((statement) => offered.has(statement));
    tables.fairOptions.push(...fairOptionsOf(proctype, flow, locations, firstSteps, diagnostics));
  }
  const steps = builder.statementsOf(flow);
  return { locations, statements: steps.map(({ statement }) => statement), stateNumbers: steps.map(({ number }) => number) };
}

class AutomatonBuilder {
  readonly jumps = new JumpResolver();
  /** The action and statement of each jump or `d_step` that has become a transition. */
  private readonly steps = new Map<FlowNode, { readonly action: Action; readonly statement: Statement }>();

  constructor(private readonly tables: ModelTables) {}

  /** The locations that are reachable from `start`, which comes first. */
  explore(start: FlowNode, indices = new Map<FlowNode, number>()): Location[] {
    const indexOf = (node: FlowNode): number => {
      const index = indices.get(node) ?? indices.size;
      indices.set(node, index);
      return index;
    };
    indexOf(start);
    const locations: Location[] = [];
    // A map's iterator also visits the entries that are added on the way.
    for (const node of indices.keys()) locations.push(this.location(node, indexOf));
    return locations;
  }

  /** It has none unless it is a step. */
  statementOf(node: FlowNode): Statement | undefined {
    return ("statement" in node.form ? node.form : this.steps.get(node))?.statement;
  }

  statementsOf({ nodes }: Flow): { readonly statement: Statement; readonly number: number }[] {
    return nodes.flatMap((node) => {
      const statement = this.statementOf(node);
      return statement ? [{ statement, number: node.number }] : [];
    });
  }

  private location(node: FlowNode, indexOf: (node: FlowNode) => number): Location {
    const { jumps } = this;
    const transitions: Transition[] = [];
    const ranks = jumps.guardsByRank(node);
    for (let rank = ranks.length - 1; rank >= 0; rank--) {
      this.tables.transitionQuota.spend(ranks[rank].length, node.span);
      this.tables.tick(ranks[rank].length);
      for (const guard of ranks[rank]) {
        const { action, statement } = this.stepOf(guard);
        const target = jumps.targetOf(guard);
        const leaves = guard.dStep && (!guard.next || (target.form.kind === "jump" && !target.next));
        const keepsControl = jumps.keepsControl(guard);
        transitions.push({ statement, action, target: leaves ? LEAVE_D_STEP : indexOf(target), keepsControl, rank });
      }
    }
    const { marks, number, span, form } = node;
    return {
      transitions,
      validEnd: (marks & Mark.end) !== 0 || (form.kind === "step" && form.action.kind === "exit"),
      accepting: (marks & Mark.accept) !== 0,
      progress: (marks & Mark.progress) !== 0,
      number,
      span,
    };
  }

  private stepOf(node: FlowNode): { readonly action: Action; readonly statement: Statement } {
    const { form, span } = node;
    if (form.kind === "step") return form;
    const step =
      this.steps.get(node) ??
      (form.kind === "d_step"
        ? { action: { kind: "d_step" as const, body: this.explore(form.first) }, statement: form.statement }
        : { action: SKIP, statement: this.tables.addStatement(span, form.kind === "jump" ? form.text : "") });
    this.steps.set(node, step);
    return step;
  }
}
