// A check of a Promela model as transition groups. A group is one transition of one process, with all that follows it in its
// macro step, and for a rendezvous one receiver. Priorities, `timeout` and the end of a run become ranks.

import { LimitReached } from "../../budget/budget.js";
import { labelWordsOf } from "../../lts/next-state.js";
import type { Group, Outcome, StateFormula, TransitionGroups } from "../../lts/transition-groups.js";
import { NO_LABEL } from "../../lts/transition-groups.js";
import type { Module } from "../../wasm/module.js";
import type { CheckConfig } from "../analysis/check-config.js";
import { constraintsOf } from "../analysis/check-config.js";
import { isElse } from "../analysis/queries.js";
import type { ConverterExports } from "../codegen/converter.js";
import { buildConverter } from "../codegen/converter.js";
import { FIND_RECEIVERS, GroupKind, MAX_SLOTS, Run } from "../codegen/group-target.js";
import type { Column } from "../codegen/layout/column.js";
import type { Layout, ProcessLayout } from "../codegen/layout/layout.js";
import type { SlotLayout } from "../codegen/layout/slots.js";
import { SLOT_WORDS, SlotColumn, slotLayoutOf } from "../codegen/layout/slots.js";
import { Header } from "../codegen/layout/unpacked.js";
import { LOCATION_TESTS } from "../codegen/lower/remote.js";
import { Profile } from "../codegen/profile.js";
import { labelBitsOf, vectorLayoutOf } from "../codegen/vector-layout.js";
import type { State, Stepper } from "../interpreter/stepper.js";
import type { Expression, Location, Model } from "../model/model.js";
import { allExpressions, allTransitions, expressionsOf } from "../model/traverse.js";
import { Formulas } from "./formulas.js";
import type { Selection } from "./group-runner.js";
import { GroupRunner, selectionOf } from "./group-runner.js";

const MAX_PRIORITY = 255;
/** A process's rank is how far its priority is below the highest. These come after all of those. */
const Rank = { timeout: MAX_PRIORITY + 1, stuck: 2 * (MAX_PRIORITY + 1) } as const;

interface RunnableGroup extends Group {
  run(): Outcome;
}

const NONE: readonly never[] = [];
const STAYS: Outcome["moves"] = [{ writes: [], label: NO_LABEL }];

function highestPriority(model: Model): number {
  const actions = model.proctypes.flatMap(({ locations }) => allTransitions(locations)).map(({ action }) => action);
  if (actions.some(({ kind }) => kind === "set-priority")) return MAX_PRIORITY;
  const given = allExpressions(model).flatMap((expression) => (expression.kind === "run" ? [expression.priority] : []));
  return Math.max(1, ...model.initialProcesses.map(({ priority }) => priority), ...given);
}

/** The selections of the transitions of a location. One without any still has its `provided` clause or its end to report. */
export function transitionsAt({ transitions }: Location): { index: number; compares: number }[] {
  if (transitions.length === 0) return [{ index: 0, compares: 0 }];
  return transitions.map((transition, index) => ({
    index,
    compares: Number(isElse(transition) || transition.rank !== transitions[0].rank),
  }));
}

export function slotOf(column: Column): number {
  if (!(column instanceof SlotColumn)) throw new Error("this column is a constant");
  return column.first;
}

export class PromelaGroups implements TransitionGroups {
  readonly initial: Int32Array;
  readonly arrays: readonly (readonly [first: number, count: number])[];
  readonly roots: readonly Group[];
  readonly layout: SlotLayout;
  readonly runner: GroupRunner;
  readonly formulas: Formulas;
  /** Those of the claim, in the order of their numbers. */
  readonly claimExpressions: readonly Expression[];
  private readonly topPriority: number;
  private readonly packer: Module<ConverterExports>;
  private readonly unpacker: Module<ConverterExports>;

  /** `fitted` has room for the processes that the stepper has seen. */
  constructor(
    readonly stepper: Stepper,
    readonly config: CheckConfig,
    fitted: Layout,
    initial: State,
  ) {
    const { system, budget } = stepper;
    const labelWords = labelWordsOf(vectorLayoutOf(system, config, 0, fitted.processesByPid.length));
    const layout = slotLayoutOf(fitted, 2 * labelWords);
    if (layout.slots > MAX_SLOTS) throw new LimitReached(`a state has over ${MAX_SLOTS} values, which is too many for diagrams`);
    this.layout = layout;
    this.formulas = new Formulas((index) => this.groupOf(0, selectionOf({ kind: GroupKind.test, index })));
    this.claimExpressions = this.listFormulas();
    if (this.claimExpressions.length > MAX_SLOTS) throw new LimitReached("the claim has too many guards for diagrams");
    const claimExpressions = new Map(this.claimExpressions.map((expression, index) => [expression, index]));
    this.runner = new GroupRunner({ fitted, config, labelWords, tests: this.formulas.close(), claimExpressions }, layout, budget);
    this.unpacker = buildConverter(layout, stepper.layout);
    this.packer = buildConverter(stepper.layout, layout);
    this.initial = this.slotsOf(initial);
    this.arrays = layout.columns.map(({ first, cells }) => [first, cells]);
    this.topPriority = system.usesPriorities ? highestPriority(system.model) : 1;
    const pids = [...layout.processesByPid.keys()];
    const stuck = config.endStates || config.stutter ? [this.groupOf(Rank.stuck, selectionOf({ kind: GroupKind.stuck }))] : [];
    const unfinished = (config.endStates ? pids : []).map((pid) =>
      this.byLocation(pid, Rank.stuck, (_, location) => ({ fails: LOCATION_TESTS.unfinished(location) })),
    );
    this.roots = [...pids.map((pid) => this.selectorOf(pid)), ...stuck, ...unfinished];
  }

  /** Splits all that the check may ask of a state, and gives the expressions of the claim. */
  private listFormulas(): Expression[] {
    const { config, formulas } = this;
    const constraints = constraintsOf(this.stepper.system.model, config).flatMap(({ request, response }) => [
      request ?? [],
      response,
    ]);
    for (const { value, span } of [...(config.observed ?? []), ...constraints.flat()]) formulas.of(value, span);
    const expressions = new Set<Expression>();
    for (const { action, statement } of allTransitions(config.claim?.automaton.locations ?? [])) {
      for (const expression of expressionsOf(action)) {
        expressions.add(expression);
        formulas.of(expression, statement.span);
      }
    }
    return [...expressions];
  }

  give(slot: number, value: number): void {
    this.runner.give(slot, value);
  }

  withhold(slot: number): void {
    this.runner.withhold(slot);
  }

  run(group: Group): Outcome {
    return (group as RunnableGroup).run();
  }

  /** A group of generated code. It also reads `decider`, a slot that has decided its rank. */
  private groupOf(rank: number, selection: Selection, offers = 0n, decider?: number): RunnableGroup {
    const byReceiver: RunnableGroup[] = [];
    const forReceiver = (pid: number): Group => {
      byReceiver[pid] ??= this.groupOf(rank, selection.with(Run.receiver, pid), offers, decider);
      return byReceiver[pid];
    };
    const run = (): Outcome => {
      const { reads, missing, moves, receivers, fails, lacksRoom } = this.runner.runGroup(selection, offers);
      const groups = receivers.length === 0 ? NONE : receivers.filter((pid) => pid !== selection[Run.pid]).map(forReceiver);
      const all = decider === undefined || reads.includes(decider) ? reads : [...reads, decider];
      return { reads: all, missing, moves, groups, fails, lacksRoom };
    };
    return { rank, run };
  }

  /** A group that looks at where a process is. It does nothing if there is no such process. */
  private byLocation(
    pid: number,
    rank: number,
    outcomeAt: (process: ProcessLayout, location: Location, code: number) => Partial<Outcome>,
  ): RunnableGroup {
    const processes = this.layout.processesByPid[pid];
    const slot = slotOf(processes[0].code);
    const run = (): Outcome => {
      const code = this.runner.givenValue(slot);
      if (code === undefined) return { reads: NONE, missing: slot, moves: NONE, groups: NONE };
      const process = processes.findLast(({ firstCode }) => firstCode <= code);
      const own = process && outcomeAt(process, process.proctype.locations[code - process.firstCode], code);
      return { moves: NONE, groups: NONE, ...own, reads: [slot, ...(own?.reads ?? [])] };
    };
    return { rank, run };
  }

  private selectorOf(pid: number): Group {
    const known = new Map<number, Group[]>();
    return this.byLocation(pid, 0, ({ priority: column }, location, code) => {
      const slot = column instanceof SlotColumn ? column.first : undefined;
      const priority = slot === undefined ? column.valueIn(this.initial, 0) : this.runner.givenValue(slot);
      if (priority === undefined) return { missing: slot };
      const key = code * (MAX_PRIORITY + 1) + priority;
      const groups = known.get(key) ?? this.groupsAt(pid, location, this.topPriority - priority, slot);
      known.set(key, groups);
      return { groups, reads: slot === undefined ? NONE : [slot] };
    });
  }

  private groupsAt(pid: number, location: Location, rank: number, decider?: number): Group[] {
    const { config, stepper } = this;
    // A process that can only move by `timeout` is not ready.
    const ready = config.fair ? 1n << BigInt(labelBitsOf(stepper.system).processBit(config, pid)) : 0n;
    return transitionsAt(location).flatMap((transition) => {
      const fields = { kind: GroupKind.process, pid, receiver: FIND_RECEIVERS, ...transition };
      const own = this.groupOf(rank, selectionOf(fields), ready, decider);
      if (!stepper.system.usesTimeout) return [own];
      return [own, this.groupOf(Rank.timeout + rank, selectionOf({ ...fields, timeout: 1 }), 0n, decider)];
    });
  }

  anyProcessAt(kind: keyof typeof LOCATION_TESTS): StateFormula {
    const operands = this.layout.processesByPid.map((_, pid): StateFormula => {
      const group = this.byLocation(pid, 0, (_, location) => ({ moves: LOCATION_TESTS[kind](location) ? STAYS : NONE }));
      return { kind: "test", group };
    });
    return { kind: "or", operands };
  }

  slotsOf(state: State): Int32Array {
    const { words, slots, plan } = this.layout;
    const packed = this.runner.convert(this.packer, state, words);
    return Int32Array.from({ length: slots }, (_, slot) => packed[plan.headerWords + SLOT_WORDS * slot]);
  }

  /** With the claim at this location. */
  stateOf(slots: Int32Array, location: number): State {
    const { layout, stepper, config } = this;
    const packed = new Int32Array(layout.words);
    for (const [slot, value] of slots.entries()) packed[layout.plan.headerWords + SLOT_WORDS * slot] = value;
    const words = this.runner.convert(this.unpacker, packed, stepper.layout.frameOffsets[layout.processesByPid.length] / 4);
    words[Header.words] = stepper.layout.frameOffsets[stepper.layout.processCount.valueIn(words, 0)] / 4;
    return stepper.settle(config, words.slice(0, words[Header.words]), config.claim ? config.claim.firstCode + location : 0);
  }

  /** Tells the stepper which statements have run, and what they have truncated. */
  reportCoverage(): void {
    this.stepper.profile.absorb(new Profile(this.stepper.system, this.runner.memory).coverage);
  }
}
