// The variable orders that are tried for a counter system. Several methods each give one, and a guess at the cost ranks them.
import type { Work } from "../../budget/work.js";
import type { CounterSystem } from "../../lts/counters.js";
import { seededRandom } from "../../lts/random.js";
import { Cuts } from "./annealing.js";
import { byCompletion, byWavefront, FlowGraph } from "./arranging.js";
import type { Vector } from "./invariants.js";
import { invariantsOf, shortestSpans, vectorOf } from "./invariants.js";
import type { Changing } from "./levels.js";

/** Annealing cools in so many rounds. The invariants are brought to their shortest spans before each. */
const ROUNDS = 4;
const HEAT = { first: 0.3, later: 1 };
/** The first orders of a small system get no more annealing than this for each pair of slots. */
const FIRST_WORK_PER_PAIR = 400;
/** The model's own order is tried unless it seems to cost this many times the best. */
const OWN_ALLOWANCE = 4;
/** Past this, building an order slot by slot would take over a second. */
const MOST_DENSITY = 2 ** 23;
/** How much annealing is done between two pauses. */
const STRIDE = 2 ** 18;
/** What linear algebra may take, in entries of vectors. */
const ALGEBRA_WORK = 2 ** 22;

interface Candidate {
  readonly order: readonly number[];
  readonly cost: number;
}

/** Within it, slots are numbered from 0. */
export class OrderSearch {
  private readonly graph: FlowGraph;
  private readonly supports: readonly (readonly number[])[];
  private readonly given: readonly (readonly number[])[];
  private readonly random = seededRandom(1);
  private readonly tried = new Set<string>();
  private best?: Candidate;
  private invariants?: readonly Vector[];

  constructor(
    { arrangements = [] }: CounterSystem,
    private readonly changing: Changing,
  ) {
    const numbers = new Map(changing.slots.map((slot, number) => [slot, number]));
    const numbered = (slots: readonly number[]): number[] => slots.flatMap((slot) => numbers.get(slot) ?? []);
    const flows = changing.effects
      .filter((effects) => effects !== undefined)
      .map((effects) => ({
        inputs: numbered(effects.filter(({ least }) => least > 0).map(({ slot }) => slot)),
        outputs: numbered(effects.filter(({ least, change }) => least + change > 0).map(({ slot }) => slot)),
        slots: numbered(effects.map(({ slot }) => slot)).sort((first, second) => first - second),
      }));
    const distinct = [...new Map(flows.map((flow) => [String(flow.slots), flow])).values()].filter(
      ({ slots }) => slots.length > 1,
    );
    this.graph = new FlowGraph(numbers.size, distinct);
    this.supports = distinct.map(({ slots }) => slots);
    this.given = [...arrangements, changing.slots].map(numbered);
  }

  private *cutsOf(order: readonly number[]): Work<Cuts> {
    if (!this.invariants) {
      const { slots, effects } = this.changing;
      const changes = new Map(slots.map((slot): [number, [number, number][]] => [slot, []]));
      for (const [shift, own] of effects.entries())
        for (const { slot, change } of own ?? []) changes.get(slot)?.push([shift, change]);
      this.invariants = (yield* invariantsOf([...changes.values()].map(vectorOf), ALGEBRA_WORK)) ?? [];
    }
    const invariants = yield* shortestSpans(this.invariants, order, ALGEBRA_WORK);
    return new Cuts(
      order,
      invariants.filter(({ length }) => length > 1),
      this.supports,
    );
  }

  /** Gives the start if that stays the cheaper. */
  private *improved(start: readonly number[], work: number, heat: number): Work<Candidate> {
    let cuts = yield* this.cutsOf(start);
    const before = { order: start, cost: cuts.cost };
    for (let round = 1; round <= ROUNDS; round++) {
      for (let left = work / ROUNDS; left > 0; left -= STRIDE, yield)
        cuts.anneal(Math.min(left, STRIDE), heat * (1 - round / ROUNDS), this.random);
      cuts = yield* this.cutsOf([...cuts.order]);
    }
    return cuts.cost < before.cost ? { order: [...cuts.order], cost: cuts.cost } : before;
  }

  /** Orders that it has not given before, each with the slot of each level from the top. `work` is for annealing. */
  *next(work: number): Work<number[][]> {
    const { graph, random, given, best } = this;
    const starts = best ? [best.order, given[random(given.length)]] : [...given];
    if (graph.density < MOST_DENSITY) {
      yield starts.push(byCompletion(graph, best ? random(graph.size) : -1));
      yield starts.push(byWavefront(graph, 2, random(graph.size)));
    }
    const each = Math.min(work / starts.length, best ? Number.POSITIVE_INFINITY : FIRST_WORK_PER_PAIR * graph.size ** 2);
    const found: Candidate[] = [];
    for (const start of starts) found.push(yield* this.improved(start, each, best ? HEAT.later : HEAT.first));
    found.sort((first, second) => first.cost - second.cost);
    if (!best || found[0].cost < best.cost) this.best = found[0];
    const isNew = ({ order }: Candidate): boolean => !this.tried.has(String(order));
    const chosen = found.filter(isNew).slice(0, 1);
    // A model's author lists related slots together, and may know more than the invariants tell.
    const own = { order: given[0], cost: (yield* this.cutsOf(given[0])).cost };
    if (!best && String(own.order) !== String(chosen[0].order) && own.cost < OWN_ALLOWANCE * chosen[0].cost) chosen.push(own);
    // No measure tells which end is best at the top.
    const orders = chosen.flatMap(({ order }) => [order, order.toReversed()]);
    for (const order of orders) this.tried.add(String(order));
    return orders.map((order) => order.map((number) => this.changing.slots[number]));
  }
}
