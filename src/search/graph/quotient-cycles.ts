// Weakly fair cycles in the quotient of a graph by its symmetries (Emerson and Sistla 1997; Gyuris and Sistla 1999).
// An edge also permutes the processes, so a process is followed from state to state. Within a component, those that can be
// followed to one another form a class. It has a fair cycle if and only if some edge serves each class and each constraint.
// Labels and permutations are not stored. The states of an accepting component are expanded again for them.
import type { Work } from "../../budget/work.js";
import { labelWordsOf, Region } from "../../lts/next-state.js";
import type { Edge } from "../explorer.js";
import type { StateGraph } from "../state-graph.js";
import { Components } from "./components.js";
import { RecordedGraph } from "./recorded-graph.js";

const BATCH = 256;

// The words of a node in the search for an edge that serves one bit.
const STATE = 0;
const BIT = 1;
const PARENT = 2;
const NODE = 3;

/** The edges of some states within their component, each with its label and its permutation. */
class EdgeReader {
  /** A label's bits are those of the constraints, then one for each process. */
  readonly bits: number;
  readonly constraints: number;
  private labelWords = 0;
  private words: Int32Array = new Int32Array(0);
  private bytes: Uint8Array = new Uint8Array(0);
  /** Where the label of the current edge starts in `words`. */
  private at = 0;

  constructor(
    private readonly graph: StateGraph,
    private readonly componentOf: Int32Array,
  ) {
    const { labelBits, permutedProcesses = 0 } = graph.layout;
    this.bits = labelBits;
    this.constraints = labelBits - permutedProcesses;
  }

  neglects(bit: number): boolean {
    return ((this.words[this.at + (bit >> 5)] >> bit) & 1) === 1;
  }

  /** The bit in the source for what has this bit in the target. */
  formerBit(bit: number): number {
    const { constraints } = this;
    return bit < constraints ? bit : constraints + this.bytes[4 * (this.at + this.labelWords) + bit - constraints];
  }

  laterBit(bit: number): number {
    if (this.formerBit(bit) === bit) return bit;
    let later = this.constraints;
    while (this.formerBit(later) !== bit) later++;
    return later;
  }

  edgeTo(target: number): Edge {
    const first = 4 * (this.at + this.labelWords);
    const formerPids = [...this.bytes.subarray(first, first + this.bits - this.constraints)];
    return { target, label: this.graph.labels.of(this.words, this.at, this.labelWords), formerPids };
  }

  /** Visits the edges of some of the states, from the first on, and gives of how many. An edge may come twice. */
  *read(states: Int32Array, visit: (source: number, target: number) => void): Work<number> {
    const { graph, componentOf } = this;
    const count = yield* graph.revisit(states, (source, target, successors, at) => {
      if (componentOf[target] !== componentOf[states[source]]) return;
      if (successors !== this.words) {
        this.words = successors;
        this.bytes = new Uint8Array(successors.buffer, successors.byteOffset, successors.byteLength);
        this.labelWords = labelWordsOf(graph.layout);
      }
      this.at = at;
      visit(source, target);
    });
    yield count;
    return count;
  }
}

/** The bits of a label in the root of a component, in classes. */
class Classes {
  private readonly parents: Int32Array;
  private readonly served: Uint8Array;
  /** How many classes no edge has served yet. */
  waiting = 0;

  constructor(bits: number) {
    this.parents = new Int32Array(bits);
    this.served = new Uint8Array(bits);
  }

  reset(): void {
    for (let bit = 0; bit < this.parents.length; bit++) this.parents[bit] = bit;
    this.served.fill(0);
    this.waiting = this.parents.length;
  }

  private find(bit: number): number {
    const { parents } = this;
    while (parents[bit] !== parents[parents[bit]]) parents[bit] = parents[parents[bit]];
    return parents[bit];
  }

  serve(bit: number): void {
    const root = this.find(bit);
    this.waiting -= 1 - this.served[root];
    this.served[root] = 1;
  }

  join(first: number, second: number): void {
    const kept = this.find(first);
    const joined = this.find(second);
    if (kept === joined) return;
    this.waiting -= 1 - (this.served[kept] & this.served[joined]);
    this.served[kept] |= this.served[joined];
    this.parents[joined] = kept;
  }
}

class QuotientCycles {
  private readonly recorded: RecordedGraph;
  /** For each state, one more than the first accepting state of its component, or 0 if that has none or no cycle. */
  private readonly componentOf: Int32Array;
  private readonly reader: EdgeReader;
  private readonly classes: Classes;
  /** For each state that a component's search has reached, its process with each pid, by the pid that that has in the root. */
  private names: Uint8Array = new Uint8Array(0);
  private nodes: Int32Array = new Int32Array(0);

  constructor(private readonly graph: StateGraph) {
    this.recorded = new RecordedGraph(graph);
    this.componentOf = this.recorded.workspace(2).fill(0);
    this.reader = new EdgeReader(graph, this.componentOf);
    this.classes = new Classes(this.reader.bits);
  }

  *find(): Work<Edge[] | undefined> {
    const { graph, recorded, componentOf } = this;
    const components = new Components(recorded, (members) => {
      let root = recorded.size;
      for (const state of members) if (state < root && graph.regionOf(state) === Region.accepting) root = state;
      if (root < recorded.size) for (const state of members) componentOf[state] = root + 1;
    });
    yield* components.visitAll(yield* recorded.setOf((state) => Math.sign(recorded.starts[state])), recorded.size);
    const positions = recorded.workspace(1).fill(-1);
    for (let root = 0; root < recorded.size; root++)
      if (componentOf[root] === root + 1 && (yield* this.isFair(root, positions))) return yield* this.lapFrom(root);
    return undefined;
  }

  release(): void {
    const { budget } = this.graph;
    budget.release(this.recorded.memoryBytes);
    for (const array of [this.names, this.nodes]) budget.releaseArray(array);
  }

  /** The first edge to a state names its processes. Each further one shows that some names belong to one class. */
  private *isFair(root: number, positions: Int32Array): Work<boolean> {
    const { reader, classes } = this;
    const { bits, constraints } = reader;
    const { budget } = this.graph;
    const width = bits - constraints;
    const queue = this.recorded.workspace(0);
    let [head, tail] = [0, 1];
    classes.reset();
    queue[0] = root;
    positions[root] = 0;
    this.names = budget.withRoom(this.names, width);
    for (let pid = 0; pid < width; pid++) this.names[pid] = pid;
    const visit = (source: number, target: number): void => {
      const isNew = positions[target] < 0;
      if (isNew) {
        positions[target] = tail;
        queue[tail++] = target;
        this.names = budget.withRoom(this.names, tail * width);
      }
      const { names } = this;
      const from = (head + source) * width - constraints;
      const to = positions[target] * width - constraints;
      for (let bit = 0; bit < constraints; bit++) if (!reader.neglects(bit)) classes.serve(bit);
      for (let bit = constraints; bit < bits; bit++) {
        const former = reader.formerBit(bit);
        const name = names[from + former];
        if (!reader.neglects(former)) classes.serve(constraints + name);
        if (isNew) names[to + bit] = name;
        else if (names[to + bit] !== name) classes.join(constraints + name, constraints + names[to + bit]);
      }
    };
    while (head < tail && classes.waiting > 0)
      head += yield* reader.read(queue.subarray(head, Math.min(tail, head + BATCH)), visit);
    return classes.waiting === 0;
  }

  /** A cycle that serves every constraint and process. So does each repetition, whatever places the processes have taken. */
  private *lapFrom(root: number): Work<Edge[]> {
    const { reader, graph, componentOf } = this;
    const lap: Edge[] = [];
    let at = root;
    let waiting = Array.from({ length: reader.bits }, (_, bit) => bit);
    /** Takes the first edge to the target that suits. */
    const take = function* (target: number, suits: () => boolean): Work {
      const { length } = lap;
      yield* reader.read(Int32Array.of(at), (_, reached) => {
        if (reached !== target || lap.length > length || !suits()) return;
        lap.push(reader.edgeTo(target));
        waiting = waiting.filter((bit) => reader.neglects(bit)).map((bit) => reader.laterBit(bit));
      });
      at = target;
    };
    while (waiting.length > 0) {
      let [bit] = waiting;
      for (const [target, later] of yield* this.pathToServe(at, bit)) {
        yield* take(target, () => (later === undefined ? !reader.neglects(bit) : reader.formerBit(later) === bit));
        bit = later ?? bit;
      }
    }
    const isInside = (state: number): boolean => componentOf[state] === root + 1;
    // Expanding states may have moved the recorded edges.
    const recorded = new RecordedGraph(graph);
    const home = at === root ? [] : yield* recorded.shortestPath(at, (target) => target === root, isInside);
    graph.budget.release(recorded.memoryBytes);
    for (const { target } of home) yield* take(target, () => true);
    return lap;
  }

  /** The states of a shortest path whose last edge serves a bit. Those before the last come with the bit that it has become. */
  private *pathToServe(from: number, firstBit: number): Work<[state: number, bit?: number][]> {
    const { reader } = this;
    const { budget } = this.graph;
    const seen = new Map<number, Uint8Array>();
    const batch = new Int32Array(BATCH);
    let [head, tail] = [0, 0];
    let last: { readonly node: number; readonly target: number } | undefined;
    const enqueue = (state: number, bit: number, parent: number): void => {
      const states = budget.withRoom(seen.get(bit) ?? new Uint8Array(0), (state >> 3) + 1);
      seen.set(bit, states);
      if ((states[state >> 3] >> (state & 7)) & 1) return;
      states[state >> 3] |= 1 << (state & 7);
      this.nodes = budget.withRoom(this.nodes, NODE * (tail + 1));
      this.nodes.set([state, bit, parent], NODE * tail++);
    };
    const visit = (source: number, target: number): void => {
      const bit = this.nodes[NODE * (head + source) + BIT];
      if (!reader.neglects(bit)) last ??= { node: head + source, target };
      else if (!last) enqueue(target, reader.laterBit(bit), head + source);
    };
    for (enqueue(from, firstBit, -1); !last; ) {
      if (head === tail) throw new Error("a fair component has no edge that serves a process");
      const count = Math.min(BATCH, tail - head);
      for (let index = 0; index < count; index++) batch[index] = this.nodes[NODE * (head + index) + STATE];
      head += yield* reader.read(batch.subarray(0, count), visit);
    }
    for (const states of seen.values()) budget.releaseArray(states);
    const { nodes } = this;
    const path: [number, number?][] = [[last.target]];
    for (let { node } = last; node > 0; node = nodes[NODE * node + PARENT])
      path.push([nodes[NODE * node + STATE], nodes[NODE * node + BIT]]);
    return path.reverse();
  }
}

/** An accepting cycle that is weakly fair, among the recorded edges of a graph whose layout has `permutedProcesses`. */
export function* fairQuotientCycle(graph: StateGraph): Work<Edge[] | undefined> {
  yield* graph.catchUp();
  const cycles = new QuotientCycles(graph);
  const cycle = yield* cycles.find();
  cycles.release();
  return cycle;
}
