// Chooses what to show of a run that is too long to show whole: its end, its cycle, and the steps that these depend on.

import type { Check } from "../checks.js";
import type { Layout } from "../codegen/layout/layout.js";
import { conditionsOf } from "../model/ctl.js";
import type { Expression, Property, Variable } from "../model/model.js";
import { expressionsAt, propositionsOf, writtenBy } from "../model/traverse.js";
import { Dependences, type StepNode } from "./dependences.js";
import { processesIn } from "./inspect.js";
import type { Participant } from "./interpreter.js";
import type { Replay } from "./replay.js";
import { RowSplitter } from "./rows.js";
import { readsOf, testedAt } from "./step-accesses.js";
import type { Run } from "./trail.js";
import type { NumberedStep } from "./trail-walk.js";

/** In rows, or in steps where each has a row of its own. */
const SHOWN = { whole: 80, end: 4, wholeCycle: 24, eachEndOfCycle: 8, causes: 30, repeats: 3 };
/** Dependences are followed through so many steps at each end of a run. Of those between, only the writes and sends are known. */
const LINKED_STEPS = 25_000;

type Ending = Pick<Replay, "violation" | "finalState">;

/** The rows of a run, or its steps, each by its first step. */
class Units {
  count = 0;
  private readonly last: StepNode[] = [];
  private readonly cycle: StepNode[] = [];

  add(node: StepNode, inCycle: boolean): void {
    this.last[this.count++ % SHOWN.eachEndOfCycle] = node;
    if (inCycle && this.cycle.length <= SHOWN.wholeCycle) this.cycle.push(node);
  }

  /** Those that are always shown. */
  ending(): StepNode[] {
    const last = this.last.toSorted((first, second) => second.number - first.number);
    if (this.cycle.length === 0) return last.slice(0, SHOWN.end);
    return this.cycle.length <= SHOWN.wholeCycle ? this.cycle : [...this.cycle.slice(0, SHOWN.eachEndOfCycle), ...last];
  }
}

function expressionsIn(property: Property): Expression[] {
  if (property.kind === "never") return expressionsAt(property.claim.locations);
  return (property.kind === "ltl" ? propositionsOf(property.formula) : conditionsOf(property.formula)).map(({ value }) => value);
}

/**
 * Nearest first. What a process has only counted, as in a loop that fills an array, is not followed back.
 * A chain of guards is followed for one pass of a loop.
 */
function sliceFrom(roots: readonly StepNode[]): Iterable<StepNode> {
  const chains = new Map(roots.map((root): [StepNode, Set<Participant> | undefined] => [root, undefined]));
  for (const [{ causes, guard, isDetermined, participant }, chain = new Set([participant])] of chains) {
    for (const cause of causes)
      if (!chains.has(cause) && !(isDetermined && cause.isDetermined && cause.isRepeated)) chains.set(cause, undefined);
    if (guard && !chains.has(guard) && !chain.has(guard.participant)) chains.set(guard, chain.add(guard.participant));
  }
  return chains.keys();
}

/** The nearest execution of each statement comes before any second one, and so on. */
function byRepeats(slice: Iterable<StepNode>): StepNode[][] {
  const counts = new Map<Participant, number>();
  const rounds: StepNode[][] = [];
  for (const node of slice) {
    const round = counts.get(node.participant) ?? 0;
    counts.set(node.participant, round + 1);
    rounds[round] ??= [];
    rounds[round].push(node);
  }
  return rounds;
}

/** Hears each step of a replay, with its selects joined. */
export class Excerpter {
  private readonly splitter = new RowSplitter();
  private readonly rows = new Units();
  private readonly steps = new Units();
  /** A short run needs none. */
  private readonly dependences?: Dependences;
  /** Those that have their causes. */
  private readonly recent: StepNode[] = [];
  private row = 0;

  constructor(
    private readonly layout: Layout,
    private readonly check: Check,
    private readonly run: Run,
  ) {
    if (run.steps.length > SHOWN.whole) this.dependences = new Dependences(layout);
  }

  add(step: NumberedStep): void {
    if (!this.dependences) return;
    const { steps, cycleStart = Number.POSITIVE_INFINITY } = this.run;
    const startsRow = this.splitter.startsRow(step);
    if (startsRow) this.row = step.number;
    const linked = step.number <= LINKED_STEPS || step.index >= steps.length - LINKED_STEPS;
    const node = this.dependences.add(step, this.row, linked);
    if (linked) this.recent.push(node);
    this.steps.add(node, step.index >= cycleStart);
    if (startsRow) this.rows.add(node, step.index >= cycleStart);
  }

  /** The steps that the verdict depends on directly. */
  private rootsOf(dependences: Dependences, { violation, finalState }: Ending): StepNode[] {
    const { property } = this.check;
    const last = this.recent.slice(-1);
    if (violation?.kind === "assertion" || violation?.kind === "runtime-error" || violation?.kind === "trace") return last;
    const reads = readsOf(property ? expressionsIn(property) : []);
    const observed = reads.cells.flatMap(({ variable }) => dependences.writersOf(variable));
    if (reads.channels.length > 0) observed.push(...dependences.channelUses());
    if (property && !reads.processes && this.run.cycleStart === undefined) return [...last, ...observed];
    const waiting = processesIn(this.layout, finalState).filter(({ location }) => reads.processes || !location.validEnd);
    const obstacles = waiting.flatMap((process) => dependences.causesOf(testedAt(process.location), finalState, process));
    return [...last, ...observed, ...waiting.flatMap(({ pid }) => dependences.lastSteps[pid] ?? []), ...obstacles];
  }

  /** The number of the first step of each row to show, or of each step. Undefined if the run can be shown whole. */
  choose(ending: Ending, inRows: boolean, watched: ReadonlySet<Variable> = new Set()): number[] | undefined {
    const { dependences } = this;
    const units = inRows ? this.rows : this.steps;
    if (!dependences || units.count <= SHOWN.whole) return undefined;
    const unitOf = (node: StepNode): number => (inRows ? node.row : node.number);
    const chosen = new Set(units.ending().map(unitOf));
    const take = (nodes: readonly StepNode[], most: number): void => {
      for (const node of nodes) if (chosen.size < most) chosen.add(unitOf(node));
    };
    const most = chosen.size + SHOWN.causes;
    const writes = ({ participant }: StepNode): boolean =>
      writtenBy(participant.transition.action).some((each) => watched.has(each));
    if (watched.size > 0) {
      const lastWrites = [...watched].flatMap((variable) => dependences.writersOf(variable));
      take([...lastWrites, ...this.recent.filter(writes).reverse()], most - SHOWN.causes / 2);
    }
    const rounds = byRepeats(sliceFrom(this.rootsOf(dependences, ending)));
    const fits = new Set([...chosen, ...rounds.flat().map(unitOf)]).size <= most;
    take((fits ? rounds : rounds.slice(0, SHOWN.repeats)).flat(), most);
    return [...chosen].sort((first, second) => first - second);
  }
}
