// Random models over two counters, and their reachable states by plain enumeration.
import { seededRandom } from "../../src/lts/random.js";

/** Each process goes round its steps. A step changes a counter, or only a local one, which invites the reductions. */
export function randomCounters(seed) {
  const below = seededRandom(seed);
  const step = () => ({
    target: ["x", "y", "own"][below(3)],
    source: ["x", "y"][below(2)],
    add: 1 + below(2),
    size: 3 + below(4),
  });
  const processes = Array.from({ length: 1 + below(3) }, () => Array.from({ length: 1 + below(3) }, step));
  const textOf = ({ target, source, add, size }) => `${target} = (${target === "own" ? target : source} + ${add}) % ${size}`;
  const bodies = processes.map(
    (steps, pid) => `active proctype P${pid}() { byte own; do :: ${steps.map(textOf).join("; ")} od }`,
  );
  return { processes, text: ["byte x, y;", ...bodies].join("\n") };
}

/** Each state with the fewest steps that lead to it. The locals affect nothing, and are left out. */
export function naiveDepths({ processes }) {
  const keyOf = ({ x, y, places }) => [x, y, ...places].join();
  const start = { x: 0, y: 0, places: processes.map(() => 0), depth: 0 };
  const states = new Map([[keyOf(start), start]]);
  for (const state of states.values()) {
    for (const [pid, steps] of processes.entries()) {
      const { target, source, add, size } = steps[state.places[pid]];
      const places = state.places.with(pid, (state.places[pid] + 1) % steps.length);
      const next = {
        ...state,
        places,
        depth: state.depth + 1,
        ...(target === "own" ? {} : { [target]: (state[source] + add) % size }),
      };
      if (!states.has(keyOf(next))) states.set(keyOf(next), next);
    }
  }
  return states;
}
