// Random graphs and formulas, and CTL on them straight from its definitions.
import { seededRandom } from "../../src/lts/random.js";

export function randomCase(seed) {
  const below = seededRandom(seed);
  const some = (count, make) => Array.from({ length: count }, (_, index) => make(index));
  const size = 2 + below(5);
  const processes = 1 + below(3);
  const states = some(size, (state) => state);
  const edges = states.flatMap((from) =>
    some([0, 1, 2, 2, 3, 3, 4][below(7)], () => ({ from, to: below(size), pid: below(processes) })),
  );
  const atom = () => ({ op: "atom", states: states.filter(() => below(2) === 0) });
  const formula = (depth) => {
    if (depth === 0) return atom();
    const operators = ["!", "&&", "||", "->", "<->", "AU", "EU", "AX", "EX", "AF", "EF", "AG", "EG", "AF", "EF", "AG", "EG"];
    return { op: operators[below(operators.length)], p: formula(depth - 1), q: formula(below(depth)) };
  };
  const fairness = ["none", "weak", "strong"][below(3)];
  return { states, edges, processes, fairness, constraints: some([0, 0, 1, 2][below(4)], atom), atom, formula };
}

export function textOf({ op, p, q, states }, linear = false) {
  if (op === "atom") return `(${states.map((state) => `s == ${state}`).join(" || ") || "s > 9"})`;
  const [left, right] = [p, q].map((operand) => operand && textOf(operand, linear));
  if (op === "!") return `(!${left})`;
  if (op[1] === "U") return linear ? `(${left} U ${right})` : `${op[0]}[${left} U ${right}]`;
  if (/^[AE]/.test(op)) return `(${linear ? { G: "[]", F: "<>", X: "X" }[op[1]] : op} ${left})`;
  return `(${left} ${op} ${right})`;
}

/** Each edge is one step of its process. */
export function modelOf({ edges, processes, constraints }, properties) {
  const process = (pid) => {
    const options = edges.filter((edge) => edge.pid === pid).map(({ from, to }) => `:: d_step { s == ${from}; s = ${to} }`);
    return `active proctype P${pid}() { end: do :: false ${options.join(" ")} od }`;
  };
  const blocks = [...constraints.map((constraint) => `fairness { ${textOf(constraint)} }`), ...properties];
  return ["byte s;", ...Array.from({ length: processes }, (_, pid) => process(pid)), ...blocks].join("\n");
}

export function evaluator({ states, edges: moves, processes, fairness, constraints }) {
  const stuck = states.filter((state) => !moves.some(({ from }) => from === state));
  const edges = [...moves, ...stuck.map((state) => ({ from: state, to: state, pid: -1 }))];
  const where = (test) => states.map((state) => test(state));
  const not = (set) => where((state) => !set[state]);
  const fixedPoint = (start, next) =>
    states.reduce(
      (set) => where((state) => next(set, state)),
      where(() => start),
    );
  const someNext = (set, state) => edges.some(({ from, to }) => from === state && set[to]);
  const until = (p, q) => fixedPoint(false, (set, state) => q[state] || (p[state] && someNext(set, state)));

  /** Whether a fair run can visit exactly these states infinitely often. It does best to take every edge among them. */
  const isFairLimit = (members) => {
    const inner = edges.filter(({ from, to }) => members.includes(from) && members.includes(to));
    const reaches = (goal) =>
      fixedPoint(false, (set, state) => inner.some(({ from, to }) => from === state && (to === goal || set[to])));
    const canMove = (pid) => (state) => moves.some((edge) => edge.from === state && edge.pid === pid);
    const isOwed = (pid) =>
      fairness === "weak" ? members.every(canMove(pid)) : fairness === "strong" && members.some(canMove(pid));
    return (
      members.every((goal) => members.every((state) => reaches(goal)[state])) &&
      constraints.every((constraint) => members.some((state) => constraint.states.includes(state))) &&
      Array.from({ length: processes }).every((_, pid) => !isOwed(pid) || inner.some((edge) => edge.pid === pid))
    );
  };
  const subsets = Array.from({ length: 2 ** states.length - 1 }, (_, index) =>
    states.filter((state) => ((index + 1) >> state) & 1),
  );
  const limits = subsets.filter(isFairLimit);
  const always = (p) =>
    until(
      p,
      where((state) => limits.some((members) => members.includes(state) && members.every((member) => p[member]))),
    );
  const everywhere = where(() => true);
  const fair = always(everywhere);
  const fairly = (set) => where((state) => set[state] && fair[state]);
  const unrestricted = fairness === "none" && constraints.length === 0;
  const allUntil = (p, q) => {
    if (unrestricted) return fixedPoint(false, (set, state) => q[state] || (p[state] && !someNext(not(set), state)));
    const [early, never] = [until(not(q), fairly(where((state) => !p[state] && !q[state]))), always(not(q))];
    return where((state) => !early[state] && !never[state]);
  };

  const evaluate = (formula) => {
    if (formula.op === "atom") return where((state) => formula.states.includes(state));
    const [p, q] = [formula.p, formula.q].map((operand) => operand && evaluate(operand));
    return {
      "!": () => not(p),
      "&&": () => where((state) => p[state] && q[state]),
      "||": () => where((state) => p[state] || q[state]),
      "->": () => where((state) => !p[state] || q[state]),
      "<->": () => where((state) => p[state] === q[state]),
      EX: () => where((state) => someNext(fairly(p), state)),
      AX: () => where((state) => !someNext(fairly(not(p)), state)),
      EF: () => until(everywhere, fairly(p)),
      AG: () => not(until(everywhere, fairly(not(p)))),
      EG: () => always(p),
      AF: () => allUntil(everywhere, p),
      EU: () => until(p, fairly(q)),
      AU: () => allUntil(p, q),
    }[formula.op]();
  };
  return { isTrue: (formula) => evaluate(formula)[0], hasFairRun: fair[0] };
}
