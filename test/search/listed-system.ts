// A transition system that is no language's: a list of nodes with their edges.
import { Fairness } from "../../src/lts/fairness.js";
import { successorWordsOf } from "../../src/lts/next-state.js";

const MAX_SOURCES = 256;
const MAX_EDGES = 8;

/**
 * A node is `{ region, edges: [{ to, label }], fails, slow }`. The first `initial` nodes are the initial states.
 * A vector is the node's index, once for each word. The first layout only has room for the nodes below `narrow`.
 */
export class ListedNextState {
  maxSources = MAX_SOURCES;
  ends = new Int32Array(MAX_SOURCES);

  constructor(
    readonly data,
    readonly layout,
  ) {
    this.sources = new Int32Array(MAX_SOURCES * (layout.stateWords + 1));
    this.successors = new Int32Array(MAX_SOURCES * MAX_EDGES * successorWordsOf(layout));
  }

  fits({ edges }) {
    return this.layout.stateWords > 1 || edges.every(({ to }) => to < this.data.narrow);
  }

  write(index, { to, label = 0n }) {
    const { stateWords, hasRegions, labelBits } = this.layout;
    const labelWords = Array.from({ length: Math.ceil(labelBits / 32) }, (_, word) =>
      Number(BigInt.asIntN(32, label >> BigInt(32 * word))),
    );
    const words = [...Array(stateWords).fill(to), ...(hasRegions ? [this.data.nodes[to].region] : []), ...labelWords];
    this.successors.set(words, index * words.length);
  }

  expand(count, stride) {
    for (let source = 0, total = 0; source < count; this.ends[source++] = total) {
      const node = this.data.nodes[this.sources[source * stride]];
      if (node.fails || node.slow || !this.fits(node)) return source;
      for (const edge of node.edges) this.write(total++, edge);
    }
    return count;
  }

  /** Proposition `k` says that the index is a multiple of `k`. */
  evaluate(proposition, count, stride) {
    return Uint8Array.from({ length: count }, (_, source) => Number(this.sources[source * stride] % proposition === 0));
  }
}

/** The systems of one search share their layout, as those of a model do. */
export function listedSystems(data) {
  const { nodes, initial, hasRegions, processes, strong } = data;
  const layoutOf = (stateWords) => ({ stateWords, hasRegions, labelBits: processes * (strong ? 2 : 1) });
  let layout = layoutOf(data.narrow < nodes.length ? 1 : 8);
  const open = () => {
    const next = new ListedNextState(data, layout);
    return Object.assign(next, {
      initial() {
        for (let to = 0; to < initial; to++) next.write(to, { to });
        return initial;
      },
      *resolve([index]) {
        if (nodes[index].fails) yield { kind: "violation", violation: `node ${index}` };
        for (const edge of nodes[index].edges) {
          if (!next.fits({ edges: [edge] })) {
            if (layout === next.layout) layout = layoutOf(8);
            return yield { kind: "relayout" };
          }
          next.write(0, edge);
          yield { kind: "successors", count: 1 };
        }
      },
      convert(_, states, count, stride) {
        for (let index = 0; index < count; index++) next.write(index, { to: states[index * stride] });
      },
      forWorker: () => [data, next.layout],
    });
  };
  // Under strong fairness, each process has a pair.
  const fairness = processes > 0 ? new Fairness(strong ? (4n ** BigInt(processes) - 1n) / 3n : 0n) : undefined;
  return () => ({
    get layout() {
      return layout;
    },
    fairness,
    open,
  });
}
