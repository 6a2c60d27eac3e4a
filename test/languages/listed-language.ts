// A language whose models are graphs, with no symbolic engine. A proposition is the set of nodes where it is true.
import { LimitReached } from "../../src/budget/budget.js";

const SPAN = { file: { path: "m.smv", text: "graph" }, start: 0, end: 5 };
export const SOURCE = { span: SPAN, universal: false };

/** `edges[n]` lists the targets of node `n`. */
export function listedSource({ edges, initial, deadEnds, justice = [], compassion = [] }, questions, solver = undefined) {
  const stepsFrom = ([node]) => edges[node].map((to, index) => ({ label: [index], target: Int32Array.of(to) }));
  const refuse = () => {
    throw new LimitReached("there is no symbolic engine");
  };
  const reader = () => ({
    warnings: [],
    checks: questions.map((question, index) => ({ name: `check_${index}`, span: SPAN, text: question.kind, question })),
    interpreter: {
      deadEnds,
      justice,
      compassion,
      isInitial: (state) => state.length === 1 && initial.includes(state[0]),
      isStep: ([node], { label, target }) => edges[node][label[0]] === target[0],
      initialStates: () => initial.map((node) => Int32Array.of(node)),
      stepsFrom,
      isTrue: (nodes, [node]) => nodes.has(node),
    },
    display: { style: "variables", names: ["node"], valuesIn: ([node]) => [String(node)], describe: () => ({}) },
    solver: () => ({ statistics: { states: 0, memoryBytes: 0 }, count: refuse, answer: refuse, release() {}, ...solver }),
  });
  return { ...SPAN.file, reader };
}
