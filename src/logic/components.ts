// Tarjan, "Depth-first search and linear graph algorithms" (1972), with an explicit stack so that depth is no limit.

const UNVISITED = 0;
/** Above every visit number, so an edge into a finished component never lowers a link. */
const FINISHED = 0xffff_ffff;

interface Frame {
  readonly node: number;
  readonly visitNumber: number;
  readonly successors: readonly number[];
  next: number;
}

/**
 * The components of the graph on nodes 0 to `count - 1`, in reverse topological order: every edge
 * stays in its component or leads to an earlier one. Calls `successorsOf` once per node.
 */
export function stronglyConnectedComponents(count: number, successorsOf: (node: number) => readonly number[]): number[][] {
  const components: number[][] = [];
  const lowLink = new Uint32Array(count);
  const unassigned: number[] = [];
  const path: Frame[] = [];
  let visits = 0;

  function enter(node: number): void {
    lowLink[node] = ++visits;
    unassigned.push(node);
    path.push({ node, visitNumber: visits, successors: successorsOf(node), next: 0 });
  }

  for (let root = 0; root < count; root++) {
    if (lowLink[root] === UNVISITED) enter(root);
    while (path.length > 0) {
      const frame = path[path.length - 1];
      if (frame.next < frame.successors.length) {
        const successor = frame.successors[frame.next];
        if (lowLink[successor] === UNVISITED) {
          // The same edge is looked at again on the way back.
          enter(successor);
        } else {
          lowLink[frame.node] = Math.min(lowLink[frame.node], lowLink[successor]);
          frame.next++;
        }
        continue;
      }
      path.pop();
      if (lowLink[frame.node] === frame.visitNumber) {
        const component = unassigned.splice(unassigned.lastIndexOf(frame.node));
        for (const node of component) lowLink[node] = FINISHED;
        components.push(component);
      }
    }
  }
  return components;
}
