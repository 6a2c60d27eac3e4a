// Very small models, each aimed at one group of rules. Their verdicts turn on a detail, and they take little time.
import { seededRandom } from "../../src/lts/random.js";

export function dice(seed) {
  const below = seededRandom(seed * 104729 + 7);
  const pick = (...items) => {
    const offered = items.filter((item) => item !== false);
    const item = offered[below(offered.length)];
    return typeof item === "function" ? item() : item;
  };
  const some = (count, make) => Array.from({ length: count }, (_, index) => make(index));
  return { below, pick, some, chance: (percent) => below(100) < percent };
}

/** Statements over the given variables and channels. Every process has a local `l`. */
function statements({ pick, some, chance, below }, { variables, channels = [], extra = [] }) {
  const variable = () => pick(...variables);
  const test = () => `${variable()} ${pick("==", "!=")} ${below(2)}`;
  const condition = () => pick(test, test, () => `(${test()} ${pick("&&", "||")} ${test()})`);
  const message = () => `${pick(...channels)}${pick("!1", "!1", "!l", "?1", "?_", "?_", "?l")}`;
  const flip = (name) => `${name} = ${pick("0", "1", `1 - ${name}`, `1 - ${name}`, variable)}`;
  const assignment = () => flip(pick(variable, variable, "l"));
  const talks = channels.length > 0;
  const guard = () => pick(condition, talks && message, talks && message, chance(8) && "timeout");
  const simple = () =>
    pick(assignment, assignment, talks && message, chance(50) && guard, extra.length > 0 && (() => pick(...extra)));
  const pulse = (name) => `${name} = 1; ${name} = 0`;
  const compound = () =>
    pick(
      () => `atomic { ${pick(guard, simple)}; ${simple()} }`,
      () => `if :: ${guard()}; ${simple()} :: ${pick("else", guard, assignment)} fi`,
      () => pulse(variable()),
      () => `if :: l = 0 :: ${pick("l = 1", "l == 1", "skip")} fi`,
      chance(10) && (() => `{ ${simple()}; ${simple()} } unless { ${guard()} }`),
    );
  const sequence = (most = 3) => some(1 + below(most), () => pick(simple, simple, compound)).join("; ");
  const loop = () =>
    `do :: ${sequence()} ${chance(25) ? `:: ${sequence(2)}` : ""} ${chance(10) ? `:: ${guard()}; break` : ""} od`;
  return { test, condition, guard, assignment, sequence, loop };
}

function liveness({ pick }, proposition) {
  const [p, q] = [proposition(), proposition()].map((text) => `(${text})`);
  return pick(`<> ${p}`, `[] <> ${p}`, `<> [] ${p}`, `[] (${p} -> <> ${q})`, `<> (${p} && ${q})`);
}

const fairOptions = ({ chance }) => (chance(25) ? { strongFair: true } : { fair: true });

/** Whether `waiter` must move depends on whether the others ever block it together. */
function starvation(random) {
  const { pick, some, chance, below } = random;
  const channels = pick([], [], ["c"], ["c"], ["r"], ["c", "r"]);
  const priority = (
    (has) => () =>
      has ? `priority ${1 + below(2)}` : ""
  )(chance(15));
  const all = statements(random, { variables: ["x", "y"], channels });
  const others = some(pick(2, 2, 3), (index) => {
    const own = statements(random, { variables: [pick("x", "y", "xy"[index % 2], "xy"[index % 2], "l")], channels });
    const mine = "xy"[index % 2];
    const loop = pick(
      own.loop,
      own.loop,
      `do :: ${mine} = ${index % 2}; ${pick("", "l = 0;")} ${mine} = ${1 - (index % 2)} ${pick("", "; l = 0", "; l = 1 - l", ":: skip")} od`,
      channels.length > 0 &&
        `do :: ${pick(...channels)}${pick("?_", "?_", "!1")} ${pick("", ":: l = 0; skip", `:: ${mine} = 1; l = 0`)} od`,
    );
    return `active proctype p${index}() ${priority()} { bit l; ${chance(20) ? `${own.sequence(2)};` : ""} ${loop} }`;
  });
  const waiter = `active proctype waiter() ${priority()} { bit l; ${pick(all.guard, all.guard, all.sequence, pick("x && y", "x || y", "!x || !y", "skip"), channels.length > 0 && `${channels.at(-1)}!1`)}; done = 1 }`;
  others.splice(below(others.length + 1), 0, waiter);
  const declared = channels.map((name) => `chan ${name} = [${name === "r" ? 0 : 1 + below(2)}] of { bit };`);
  const constrained = chance(12);
  const text = `bit x = ${below(2)}, y = ${below(2)}, done; ${declared.join(" ")}
${others.join("\n")}
ltl p0 { ${chance(80) ? "<> done" : liveness(random, () => pick("done", all.test))} }
${constrained ? `fairness { ${all.test()} }` : ""}`;
  return { text, question: { checks: ["p0"], ...(constrained && chance(50) ? {} : fairOptions(random)) } };
}

/** Interchangeable processes, on whose cycles it matters which of them moves. */
function quotient(random) {
  const { pick, chance, below } = random;
  const isRun = chance(30);
  const id = isRun ? "id" : "_pid";
  const count = pick(2, 2, 3, 3, 4);
  const mine = `owner == ${id} + 1`;
  const extra = [
    `owner = ${id} + 1`,
    `atomic { owner == 0; owner = ${id} + 1 }`,
    `atomic { owner != ${id} + 1; owner = ${id} + 1 }`,
    `if :: ${mine} -> owner = 0 :: else fi`,
    `if :: ${mine} -> x = 1 :: else -> x = 0 fi`,
    `do :: ${mine} :: else -> break od`,
    "do :: x == l :: else -> break od",
  ];
  const channels = pick([], [], [], ["r"], ["c"]);
  const { sequence, loop, test, guard } = statements(random, { variables: ["x", "x", "l", `own[${id}]`], channels, extra });
  const shared = statements(random, { variables: ["x"], channels });
  const ending = pick("", "", `:: ${test()}; done = 1`, `:: ${guard()}; break`, `:: ${sequence(1)}`);
  // Those that have no way on in the cycle must change places with one that has.
  const turns = (ready) =>
    `do :: atomic { ${ready}; ${pick(`owner = ${id} + 1`, `owner = ${id} + 1; x = 1 - x`, "l = x; x = 1 - x", "l = 1 - x; x = l")} } :: atomic { !(${ready}); done = 1 } ${pick("", "", ":: x = 1 - x; x = 1 - x")} od`;
  const body = `{ bit l; ${pick(turns(pick(`!(${mine})`, `!(${mine})`, mine, "l != x", "l == x")), loop, `do :: ${sequence(4)} ${ending} od; done = 1`, `${sequence(4)}; done = 1`)} }`;
  const text = `bit x = ${below(2)}, done, own[${count}]; byte owner; chan c = [1] of { bit }; ${channels[0] === "r" ? "chan r = [0] of { bit };" : ""}
${isRun ? `proctype p(byte id) ${body}` : `active [${count}] proctype p() ${body}`}
${chance(25) ? `active proctype q() { bit l; ${shared.loop()} }` : ""}
${isRun ? `init { byte i; atomic { for (i : 0 .. ${count - 1}) { run p(i) } } }` : ""}
ltl p0 { ${liveness(random, () => pick("done", "x", "!x", "owner == 0", "owner != 0", count > 2 && "own[0]"))} }
${chance(10) ? `fairness { ${shared.test()} }` : ""}`;
  return { text, question: { checks: ["p0"], ...(chance(10) ? { strongFair: true } : { fair: true }) } };
}

/** Its options that are never taken show which values cannot meet. */
const probe = (first, second) =>
  `if ${[0, 1, 2].map((both) => `:: ${first} == ${both % 2} && ${second} == ${both >> 1}`).join(" ")} :: else fi`;

function safetyOrFormula(random, proposition) {
  const { pick, chance } = random;
  if (chance(65)) return { property: "", question: { checks: ["safety"], ignoreEndStates: chance(75) } };
  const formula = pick(liveness(random, proposition), `[] (${proposition()} || ${proposition()})`);
  return { property: `ltl p0 { ${formula} }`, question: { checks: ["p0"], ...(chance(30) ? fairOptions(random) : {}) } };
}

function priorities(random) {
  const { pick, some, chance, below } = random;
  const channels = pick([], [], ["c"]);
  const level = () => pick(1, 1, 2, 2, 3);
  const body = () => {
    const variables = some(2, () => pick("x", "y", "z"));
    const { sequence, guard } = statements(random, {
      variables,
      channels,
      extra: [() => probe(pick(...variables), pick("x", "y", "l", "l"))],
    });
    const main = `${pick(guard, "skip")}; ${sequence()}`;
    return `{ bit l; ${pick(main, `${main}; ${probe("x", "z")}`, `end: do :: ${main} od`, "skip")} }`;
  };
  const processes = some(
    pick(2, 3, 3, 4),
    (index) => `active ${chance(10) ? "[2]" : ""} proctype p${index}() priority ${level()} ${body()}`,
  );
  const starter = `init priority ${level()} { ${pick("x = 1;", "y == 1;", "")} ${some(pick(1, 2), () => `run w() priority ${level()}`).join("; ")}; z = 1 }`;
  const { property, question } = safetyOrFormula(random, () => `${pick("x", "y", "z")} == ${below(2)}`);
  const started = chance(25) ? `proctype w() priority ${level()} ${body()}\n${starter}` : "";
  return { text: `bit x, y, z; chan c = [1] of { bit };\n${processes.join("\n")}\n${started}\n${property}`, question };
}

/** Processes that `run` tells which cells and channels are theirs. Now and then two get the same. */
function constants(random) {
  const { pick, some, chance, below } = random;
  const isWatching = chance(20);
  const cell = () => `a[${pick("id", "id", "id", "(id + 1) % 4", "other", "3 - id", chance(30) && "0", chance(30) && "l")}]`;
  const body = () => {
    const variables = some(2, cell);
    const channels = pick([], [], ["mine"], ["c[id]"], ["mine", "c[other]"]);
    const extra = [() => probe(pick(...variables), pick("l", cell)), "skip"];
    const { sequence, loop } = statements(random, { variables, channels, extra });
    if (isWatching)
      return `(byte id, other; chan mine) { bit l; l = a[${pick("id", "other")}]; ${probe("a[id]", "l")}; end: do :: false od }`;
    return `(byte id, other; chan mine) { bit l; ${pick("", "", "", "id = (id + 1) % 4;")} ${pick(sequence, loop)}; ${probe(variables[0], "l")} }`;
  };
  const start = (id) => `run ${pick("p", "p", "q")}(${id}, ${pick(id, `${below(4)}`)}, c[${pick(id, id, "0")}])`;
  const meddling = () =>
    pick("", "", isWatching ? "a[0] = 1;" : "", `a[${below(4)}] = 1;`, `c[${below(4)}]!1;`, chance(30) && "i = a[0];");
  const starts = pick(
    () => `for (i : 0 .. ${pick(1, 2)}) { ${meddling().replace("i = a[0];", "")} ${start(pick("i", "i", "i", "i / 2"))} }`,
    () => some(pick(2, 3), (index) => `${meddling()} ${start(pick(`${index}`, `${index}`, `${below(4)}`, "i"))}`).join("; "),
  );
  const { property, question } = safetyOrFormula(random, () => `a[${below(3)}] == ${below(2)}`);
  const text = `bit a[4]; chan c[4] = [${pick(1, 1, 1, 0)}] of { bit };
proctype p${body()}
proctype q${body()}
${chance(15) ? `active proctype o() { a[${below(4)}] = 1; ${probe("a[0]", "a[1]")} }` : ""}
init { byte i; ${meddling()} ${chance(isWatching ? 20 : 80) ? "atomic" : ""} { ${starts} }; ${meddling()} skip }
${property}`;
  return { text, question };
}

function invariants(random) {
  const { pick, some, chance, below } = random;
  const processes = some(pick(2, 3), (index) => {
    const { sequence, loop } = statements(random, {
      variables: some(2, () => pick("x", "y", "z", "n")),
      extra: [chance(10) ? "a[n + x] = 1" : "l = 0"],
    });
    return `active ${chance(15) ? "[2]" : ""} proctype p${index}() { bit l; ${pick(sequence, loop)} }`;
  });
  const test = () =>
    pick(`${pick("x", "y", "z", "n")} ${pick("==", "!=")} ${below(2)}`, chance(6) && "a[x + y] == 0", chance(5) && "timeout");
  const formula = () =>
    pick(
      `[] (${test()} || ${test()} || ${test()})`,
      `[] ((${test()}) -> (${test()} || ${test()}))`,
      `!<> (${test()} && ${test()} && ${test()})`,
      chance(30) && pick(`<> (${test()})`, `${test()} || ${test()}`, `[] (${test()} -> [] (${test()}))`, "[] true"),
    );
  const properties = some(pick(3, 3, 4), (index) => `ltl i${index} { ${formula()} }`);
  const question = { ignoreEndStates: true, fair: chance(15) };
  return { text: `bit x, y, z, n, a[2];\n${processes.join("\n")}\n${properties.join("\n")}`, question };
}

export const THEMES = { starvation, quotient, priorities, constants, invariants };
const TURNS = [starvation, quotient, priorities, constants, starvation, quotient, priorities, constants, starvation, invariants];

/** A model, and the options with which to verify it. */
export function smallSystem(seed, theme = TURNS[seed % TURNS.length]) {
  return { theme: theme.name, ...theme(dice(seed)) };
}
