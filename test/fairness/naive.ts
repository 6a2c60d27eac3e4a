// Random systems with every kind of fairness, and whether they have a fair run straight from the definitions.
import { seededRandom } from "../../src/lts/random.js";

/**
 * A process chooses among commands. A command has a guard on `s`, and then within one `atomic` a choice of values for `s`.
 * Fairness may name a command, or one of those inner choices.
 */
export function randomSystem(seed) {
  const below = seededRandom(seed);
  const some = (count, make) => Array.from({ length: count }, (_, index) => make(index));
  const states = some(2 + below(3), (state) => state);
  const atom = () => states.filter(() => below(2) === 0);
  const strength = () => [undefined, undefined, "weak", "strong", "strong"][below(5)];
  const command = () => ({
    guard: [...new Set([below(states.length), ...(below(2) ? atom() : [])])],
    fair: strength(),
    choices: some(1 + below(2), () => ({ to: below(states.length), fair: strength() })),
  });
  const processes = some(1 + below(2), () => some(1 + below(2), command));
  const pair = () => ({ shape: below(4), p: atom(), q: atom() });
  const scheduler = ["none", "none", "weak", "strong"][below(4)];
  return { states, processes, scheduler, pairs: some(below(3), pair), atom };
}

export const textOf = (states) => `(${states.map((state) => `s == ${state}`).join(" || ") || "s > 9"})`;

export function pairText({ shape, p, q }) {
  const [request, response] = [textOf(p), textOf(q)];
  return [
    `([]<> ${request} -> []<> ${response})`,
    `(<>[] !${request} || []<> ${response})`,
    `(<>[] ${request} -> []<> ${response})`,
    `([]<> ${response})`,
  ][shape];
}

export function modelOf({ processes }) {
  const blocks = [];
  const text = processes.map((commands, pid) => {
    const label = (fair, name) => {
      if (fair) blocks.push(`fairness { ${fair} P${pid}@${name} }`);
      return fair ? `${name}: ` : "";
    };
    const options = commands.map(({ guard, fair, choices }, index) => {
      const inner = choices.map((choice, at) => `:: ${label(choice.fair, `c${index}_${at}`)}s = ${choice.to}`);
      return `:: ${label(fair, `c${index}`)}atomic { ${textOf(guard)} -> if ${inner.join(" ")} fi }`;
    });
    return `active proctype P${pid}() { end: do ${options.join(" ")} od }`;
  });
  return ["byte s;", ...text, ...blocks].join("\n");
}

/** The sets of states that some run which is fair to everything visits infinitely often. It tries every set of edges. */
export function fairLimits({ states, processes, scheduler, pairs }) {
  const moves = processes.flatMap((commands) =>
    commands.flatMap((command) =>
      command.guard.flatMap((from) => command.choices.map((choice) => ({ from, to: choice.to, commands, command, choice }))),
    ),
  );
  const stuck = states.filter((state) => !moves.some(({ from }) => from === state));
  const edges = [...moves, ...stuck.map((state) => ({ from: state, to: state }))];
  const reached = (among, start) => {
    const seen = new Set([start]);
    for (const state of seen) for (const { from, to } of among) if (from === state) seen.add(to);
    return [...seen];
  };
  const isFair = (taken, members) => {
    const isOwed = (fair, isReady) => (fair === "weak" ? members.every(isReady) : fair === "strong" && members.some(isReady));
    const takes = (part, value) => taken.some((edge) => edge[part] === value);
    const recurs = (set) => members.some((state) => set.includes(state));
    const meets = ({ shape, p, q }) =>
      recurs(q) || (shape < 2 && !recurs(p)) || (shape === 2 && !members.every((s) => p.includes(s)));
    const servesCommand = (command) =>
      takes("command", command)
        ? command.choices.every((choice) => choice.fair !== "strong" || takes("choice", choice))
        : !isOwed(command.fair, (state) => command.guard.includes(state));
    const servesProcess = (commands) =>
      takes("commands", commands) || !isOwed(scheduler, (state) => commands.some(({ guard }) => guard.includes(state)));
    return pairs.every(meets) && processes.flat().every(servesCommand) && processes.every(servesProcess);
  };
  const live = edges.filter(({ from }) => reached(edges, 0).includes(from));
  if (live.length > 12) return undefined;
  const limits = new Map();
  for (let subset = 1; subset < 2 ** live.length; subset++) {
    const taken = live.filter((_, index) => (subset >> index) & 1);
    const members = states.filter((state) => taken.some(({ from, to }) => from === state || to === state));
    if (limits.has(members.join()) || !isFair(taken, members)) continue;
    if (members.every((state) => reached(taken, state).length === members.length)) limits.set(members.join(), members);
  }
  return [...limits.values()];
}
