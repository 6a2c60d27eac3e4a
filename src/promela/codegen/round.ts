// One round: every way from a stored state to the next, through the claim's move, handshakes and atomic sequences.
import { stronglyConnectedComponents } from "../../logic/components.js";
import { LimitReached } from "../../wasm/limit.js";
import type { Rules } from "../analysis/rules.js";
import { processIn } from "../interpreter/inspect.js";
import { type Fault, keyOf, type State, type Stepper, sameState } from "../interpreter/stepper.js";
import { Header } from "./layout/unpacked.js";
import { Turn } from "./lower/target.js";

/** Until then, paths that meet inside an atomic are followed separately, as in the kernel and in SPIN. */
const FORKS_BEFORE_MERGING = 4096;
const MAX_FORK_BYTES = 2 ** 31;
const FORK_OVERHEAD_BYTES = 400;
const MAX_UNBROKEN_STEPS = 2 ** 24;

/** The moves so far, last first. */
export interface Path {
  readonly mover: number;
  readonly partner: number;
  readonly previous?: Path;
}

export interface Outcome {
  readonly state: State;
  readonly path?: Path;
  /** The path ends by going round a loop in an atomic, and `state` is the one that the atomic started from. */
  readonly spins?: boolean;
}

export interface Failure {
  readonly fault: Fault;
  readonly path?: Path;
}

/** A state in mid-round with several moves or none, or one on a loop. The steps between forks are not kept. */
interface Fork {
  readonly index: number;
  readonly state: State;
  readonly path?: Path;
  /** The moves still to follow, next last. */
  readonly untried: State[];
  readonly edges: { readonly to: Fork; readonly path: Path }[];
  /** Whether the round can end straight from here. */
  ends: boolean;
}

function extend(previous: Path | undefined, move: State): Path {
  return { mover: move[Header.mover], partner: move[Header.partner], previous };
}

/** First move first, leaving out `from` and all before it. */
export function movesOf(path: Path | undefined, from?: Path): Path[] {
  const moves: Path[] = [];
  for (let link = path; link && link !== from; link = link.previous) moves.push(link);
  return moves.reverse();
}

/** Explores depth first and in instalments, since one atomic can hide a whole search. */
export class Round {
  failure?: Failure;
  loops = false;
  readonly forks: Fork[] = [];
  private readonly open: Fork[] = [];
  private readonly known = new Map<string, Fork>();
  private bytes = 0;
  private counted?: Set<ArrayBufferLike>;

  constructor(
    private readonly stepper: Stepper,
    private readonly rules: Rules,
    private readonly start: State,
    /** Whether to carry on past a failure, without the path that has it. */
    private readonly tolerates: (failure: Failure) => boolean = () => false,
  ) {
    this.addFork(start, undefined, stepper.moves(rules, start));
  }

  /** It stops at its first failure that is not tolerated. */
  get finished(): boolean {
    return this.open.length === 0 || this.failure !== undefined;
  }

  /** The next outcomes, for about `budget` of the stepper's work. */
  advance(budget: number): Outcome[] {
    const outcomes: Outcome[] = [];
    const limit = this.stepper.work + budget;
    while (!this.finished && this.stepper.work < limit) {
      const fork = this.open[this.open.length - 1];
      const move = fork.untried.pop();
      if (move) this.follow(fork, move, outcomes);
      else if (this.open.pop()?.index === 0 && this.known.size > 0) this.examineLoops(outcomes);
    }
    return outcomes;
  }

  private fail(failure: Failure): void {
    if (!this.failure && !this.tolerates(failure)) this.failure = failure;
  }

  /** States that were found together share one. */
  private countBufferOf({ buffer }: State): void {
    this.counted ??= new Set();
    if (!this.counted.has(buffer)) this.bytes += buffer.byteLength;
    this.counted.add(buffer);
  }

  private addFork(state: State, path: Path | undefined, moves: State[]): Fork {
    const fork: Fork = { index: this.forks.length, state, path, untried: moves.reverse(), edges: [], ends: moves.length === 0 };
    this.bytes += FORK_OVERHEAD_BYTES;
    // Most rounds have only their first fork, which the stepper has limited already.
    if (fork.index > 0) for (const kept of [state, ...moves]) this.countBufferOf(kept);
    if (this.bytes > MAX_FORK_BYTES) throw new LimitReached("the choices within one `atomic` need more than 2 GiB");
    this.forks.push(fork);
    this.open.push(fork);
    return fork;
  }

  private follow(from: Fork, first: State, outcomes: Outcome[]): void {
    let state = first;
    let path = extend(from.path, state);
    // Brent's method notices a loop that has no fork on it.
    let checkpoint = from.state;
    // The same, for a loop through several forks.
    const milestone = this.open[2 ** (31 - Math.clz32(this.open.length)) - 1];
    for (let length = 1; length < MAX_UNBROKEN_STEPS; length++) {
      const fault = this.stepper.faultOf(state);
      if (fault || state[Header.turn] === Turn.stored) {
        from.ends = true;
        if (fault) this.fail({ fault, path });
        else outcomes.push({ state, path });
        return;
      }
      const moves = this.stepper.moves(this.rules, state);
      const repeats = sameState(state, checkpoint) || sameState(state, from.state) || sameState(state, milestone.state);
      if (moves.length !== 1 || repeats) {
        from.edges.push({ to: this.forkAt(state, path, moves, repeats), path });
        return;
      }
      if ((length & (length - 1)) === 0) checkpoint = state;
      state = moves[0];
      path = extend(path, state);
    }
    throw new LimitReached(`one \`atomic\` passed the limit of ${MAX_UNBROKEN_STEPS} steps`);
  }

  private forkAt(state: State, path: Path, moves: State[], repeats: boolean): Fork {
    const merging = repeats || this.known.size > 0 || this.forks.length >= FORKS_BEFORE_MERGING;
    if (!merging) return this.addFork(state, path, moves);
    if (this.known.size === 0) for (const fork of this.forks.toReversed()) this.known.set(keyOf(fork.state), fork);
    const key = keyOf(state);
    const fork = this.known.get(key) ?? this.addFork(state, path, moves);
    this.known.set(key, fork);
    return fork;
  }

  private examineLoops(outcomes: Outcome[]): void {
    const { forks, stepper, rules } = this;
    for (const component of stronglyConnectedComponents(forks.length, (index) => forks[index].edges.map(({ to }) => to.index))) {
      const members = new Set(component.map((index) => forks[index]));
      const first = forks[component.reduce((a, b) => Math.min(a, b))];
      if (!first.edges.some(({ to }) => members.has(to))) continue;
      this.loops = true;
      const path = pathRoundLoop(first, members);
      const holder = first.state[Header.turn] - Turn.holder;
      if (![...members].some(({ ends, edges }) => ends || edges.some(({ to }) => !members.has(to)))) {
        const span = holder < 0 ? undefined : processIn(stepper.layout, first.state, holder).location.span;
        this.fail({ fault: { kind: "runtime-error", message: "this `atomic` can never end", span }, path });
        continue;
      }
      if (!rules.cycles || holder < 0) continue;
      const state = stepper.settle(rules, this.start, stepper.layout.claim.valueIn(first.state, 0));
      state.set(first.state.subarray(Header.neglected, Header.body), Header.neglected);
      outcomes.push({ state, path, spins: true });
    }
  }
}

/** Goes on from `first`, among `members`, until a fork comes up again. */
function pathRoundLoop(first: Fork, members: ReadonlySet<Fork>): Path | undefined {
  const visited = new Set<Fork>();
  let { path } = first;
  for (let fork = first; !visited.has(fork); ) {
    visited.add(fork);
    const [edge] = fork.edges.filter(({ to }) => members.has(to));
    for (const move of movesOf(edge.path, fork.path)) path = { ...move, previous: path };
    fork = edge.to;
  }
  return path;
}
