// Chooses what to show of a run that is too long to show whole: its end, its cycle, and the steps that these depend on.

import type { Check } from "../checks.js";
import type { Layout } from "../codegen/layout/layout.js";
import { Header } from "../codegen/layout/unpacked.js";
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
import type { NumberedStep, Start, TrailWalk } from "./trail-walk.js";

/** In rows, or in steps where each has a row of its own. */
const SHOWN = { whole: 80, end: 4, wholeCycle: 24, eachEndOfCycle: 8, causes: 30, repeats: 3 };
/** Dependences are followed through so many steps at each end of a run, and through so many stretches between. */
const FOLLOWED = { steps: 10_000, stretches: 24 };
const MOST_NODES = 200_000;

type Ending = Pick<Replay, "violation" | "finalState">;

/** The rows of a run, or its steps, each by the number of its first step. */
class Units {
  count = 0;
  private readonly last: number[] = [];
  private readonly cycle: number[] = [];

  add(number: number, inCycle: boolean): void {
    this.last[this.count++ % SHOWN.eachEndOfCycle] = number;
    if (inCycle && this.cycle.length <= SHOWN.wholeCycle) this.cycle.push(number);
  }

  /** Those that are always shown. */
  ending(): number[] {
    const last = this.last.toSorted((first, second) => second - first);
    if (this.cycle.length === 0) return last.slice(0, SHOWN.end);
    return this.cycle.length <= SHOWN.wholeCycle ? this.cycle : [...this.cycle.slice(0, SHOWN.eachEndOfCycle), ...last];
  }
}

/**
 * For each start of a walk, whether to follow the steps from there to the next.
 * Between the ends of the run, those stretches count that are the last to change some bit of the state.
 */
function stretchesToFollow(starts: readonly Start[], length: number): boolean[] {
  const changed: number[] = [];
  let left = FOLLOWED.stretches;
  const followed = starts.map(
    ({ number }, at) => number <= FOLLOWED.steps || (starts[at + 1]?.number ?? length) > length - FOLLOWED.steps,
  );
  for (let at = starts.length - 1; at > 0 && left > 0; at--) {
    if (followed[at - 1]) continue;
    const [before, after] = [starts[at - 1].before, starts[at].before];
    for (let word = Header.body; word < after.length; word++) {
      const bits = (before[word] ^ after[word]) & ~changed[word];
      changed[word] |= bits;
      followed[at - 1] ||= bits !== 0;
    }
    left -= Number(followed[at - 1]);
  }
  return followed;
}

/** The dependence graph of the stretches that are followed. */
interface Graph {
  readonly dependences: Dependences;
  readonly nodes: readonly StepNode[];
}

function forgetCauses(node: StepNode): void {
  node.causes.length = 0;
  node.guard = undefined;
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
  private graph?: Graph;

  /** The walk must hear the same steps. */
  constructor(
    private readonly layout: Layout,
    private readonly check: Check,
    private readonly run: Run,
    private readonly walk: TrailWalk,
  ) {}

  add(step: NumberedStep): void {
    const inCycle = step.index >= (this.run.cycleStart ?? Number.POSITIVE_INFINITY);
    this.steps.add(step.number, inCycle);
    if (this.splitter.startsRow(step)) this.rows.add(step.number, inCycle);
  }

  private buildGraph(): Graph {
    const { starts } = this.walk;
    const dependences = new Dependences(this.layout);
    const nodes: StepNode[] = [];
    const followed = stretchesToFollow(starts, this.steps.count);
    for (const [at, start] of starts.entries()) {
      if (!followed[at] || followed[at - 1]) continue;
      const end = starts[followed.indexOf(false, at)]?.number;
      const splitter = new RowSplitter();
      let row = start.number;
      dependences.resume(start.before);
      this.walk.walk(start.number, (step) => {
        if (step.number === end) return false;
        if (splitter.startsRow(step)) row = step.number;
        nodes.push(dependences.add(step, row));
        // An `atomic` of millions of steps has no start within it. Its earlier steps then give up their causes.
        if (nodes.length === MOST_NODES) for (const node of nodes.splice(0, MOST_NODES / 2)) forgetCauses(node);
        return true;
      });
    }
    return { dependences, nodes };
  }

  /** The steps that the verdict depends on directly. */
  private rootsOf({ dependences, nodes }: Graph, { violation, finalState }: Ending): StepNode[] {
    const { property } = this.check;
    const last = nodes.slice(-1);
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
    const units = inRows ? this.rows : this.steps;
    if (units.count <= SHOWN.whole) return undefined;
    this.graph ??= this.buildGraph();
    const { dependences, nodes } = this.graph;
    const unitOf = (node: StepNode): number => (inRows ? node.row : node.number);
    const chosen = new Set(units.ending());
    const take = (candidates: readonly StepNode[], most: number): void => {
      for (const node of candidates) if (chosen.size < most) chosen.add(unitOf(node));
    };
    const most = chosen.size + SHOWN.causes;
    const writes = ({ participant }: StepNode): boolean =>
      writtenBy(participant.transition.action).some((each) => watched.has(each));
    if (watched.size > 0) {
      const lastWrites = [...watched].flatMap((variable) => dependences.writersOf(variable));
      take([...lastWrites, ...nodes.filter(writes).reverse()], most - SHOWN.causes / 2);
    }
    const rounds = byRepeats(sliceFrom(this.rootsOf(this.graph, ending)));
    const fits = new Set([...chosen, ...rounds.flat().map(unitOf)]).size <= most;
    take((fits ? rounds : rounds.slice(0, SHOWN.repeats)).flat(), most);
    return [...chosen].sort((first, second) => first - second);
  }
}
