// Orders that are built one slot at a time, each next to those that it shares shifts with. Slots are numbered from 0 here.
// Amparore, Donatelli, Beccuti, Garbi and Miner (2018) compare these methods on the nets of the Model Checking Contest.

/** The slots that one shift takes from, and those that it gives to. */
export interface Flow {
  readonly inputs: readonly number[];
  readonly outputs: readonly number[];
  /** Each of both, once. */
  readonly slots: readonly number[];
}

export class FlowGraph {
  /** By slot, the numbers of the flows that have it. */
  readonly flowsAt: readonly number[][];

  constructor(
    readonly size: number,
    readonly flows: readonly Flow[],
  ) {
    this.flowsAt = Array.from({ length: size }, () => []);
    for (const [index, { slots }] of flows.entries()) for (const slot of slots) this.flowsAt[slot].push(index);
  }

  /** About how much work building an order takes. */
  get density(): number {
    return this.flows.reduce((sum, { slots }) => sum + slots.length ** 2, this.size ** 2 / 32);
  }

  /** By slot, how many flows away it is, or -1. Also gives the slot that is furthest. */
  distancesFrom(start: number): { distances: Int32Array; last: number } {
    const distances = new Int32Array(this.size).fill(-1);
    const isDone = new Uint8Array(this.flows.length);
    const queue = [start];
    distances[start] = 0;
    for (const slot of queue) {
      for (const flow of this.flowsAt[slot]) {
        if (isDone[flow]) continue;
        isDone[flow] = 1;
        for (const other of this.flows[flow].slots) {
          if (distances[other] >= 0) continue;
          distances[other] = distances[slot] + 1;
          queue.push(other);
        }
      }
    }
    return { distances, last: queue[queue.length - 1] };
  }
}

function bestOf(priorities: Float64Array): number {
  let best = 0;
  for (let slot = 1; slot < priorities.length; slot++) if (priorities[slot] > priorities[best]) best = slot;
  return best;
}

/** After Tovchigrechko (2008): the next slot is the one whose flows are the most complete. With a `start` of -1 it picks the first too. */
export function byCompletion({ size, flows, flowsAt }: FlowGraph, start: number): number[] {
  const [inputs, outputs] = [new Int32Array(flows.length), new Int32Array(flows.length)];
  const priorities = new Float64Array(size);
  const pull = (index: number, sign: number): void => {
    const flow = flows[index];
    const taken = Math.max(0.1, inputs[index]) / Math.max(1, flow.inputs.length);
    const given = Math.max(0.1, 2 * outputs[index]) / Math.max(1, flow.outputs.length);
    for (const slot of flow.inputs) priorities[slot] += (sign * (taken + given)) / flowsAt[slot].length;
    const own = Math.max(0.2, 2 * inputs[index]) / Math.max(1, flow.inputs.length) + (outputs[index] + 1) / flow.outputs.length;
    for (const slot of flow.outputs) priorities[slot] += (sign * own) / flowsAt[slot].length;
  };
  for (const index of flows.keys()) pull(index, 1);
  const order: number[] = [];
  for (let slot = start < 0 ? bestOf(priorities) : start; order.length < size; slot = bestOf(priorities)) {
    order.push(slot);
    priorities[slot] = Number.NEGATIVE_INFINITY;
    for (const index of flowsAt[slot]) {
      pull(index, -1);
      if (flows[index].inputs.includes(slot)) inputs[index]++;
      if (flows[index].outputs.includes(slot)) outputs[index]++;
      pull(index, 1);
    }
  }
  return order;
}

/**
 * After Sloan (1986): it goes from one end of the graph to the other, and keeps few slots next to those that it has placed.
 * `locality` is how much that counts against the distance from the end.
 */
export function byWavefront(graph: FlowGraph, locality: number, seed: number): number[] {
  const { size, flows, flowsAt } = graph;
  const order: number[] = [];
  const isPlaced = new Uint8Array(size);
  const isInFront = new Uint8Array(size);
  const neighbours = flowsAt.map((own, slot) => {
    const near = own.flatMap((index) => {
      const { inputs, outputs, slots } = flows[index];
      if (inputs.length === 0 || outputs.length === 0) return slots;
      return [...(inputs.includes(slot) ? outputs : []), ...(outputs.includes(slot) ? inputs : [])];
    });
    return [...new Set(near)].filter((other) => other !== slot);
  });
  for (let first = seed; first >= 0; first = isPlaced.indexOf(0)) {
    const start = graph.distancesFrom(graph.distancesFrom(first).last).last;
    const { distances } = graph.distancesFrom(graph.distancesFrom(start).last);
    const priorities = Float64Array.from(distances, (distance, slot) => distance - locality * (neighbours[slot].length + 1));
    const waiting = new Set([start]);
    const enter = (slot: number): void => {
      if (isInFront[slot]) return;
      isInFront[slot] = 1;
      priorities[slot] += locality;
      for (const other of neighbours[slot]) {
        priorities[other] += locality;
        if (!isPlaced[other]) waiting.add(other);
      }
    };
    while (waiting.size > 0) {
      let best = -1;
      for (const slot of waiting) if (best < 0 || priorities[slot] > priorities[best]) best = slot;
      waiting.delete(best);
      isPlaced[best] = 1;
      order.push(best);
      enter(best);
      for (const other of neighbours[best]) enter(other);
    }
  }
  return order;
}
