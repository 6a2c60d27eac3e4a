import { seededRandom } from "../../src/lts/random.js";

/** A small model that mixes the constructs of the language. SPIN accepts most of them too. */
export function randomModel(seed) {
  const below = seededRandom(seed);
  const pick = (...items) => items[below(items.length)];
  const chance = (percent) => below(100) < percent;
  const some = (count, make) => Array.from({ length: count }, (_, index) => make(index));
  const priorities = chance(12);
  const rendezvous = !priorities && chance(60);
  const spawns = chance(40);
  let labels = 0;

  const index = () => pick("0", "1", "2", "(l & 1)", "(x % 3)", "(_pid % 3)");
  const variable = () => pick("x", "x", "l", "l", "f", "s", "u", `a[${index()}]`, `t[${index()}].v[(x & 1)]`, `t[${index()}].w`);
  const buffered = () => pick("c", "c", "d[0]", "d[(l & 1)]", "mine", "via");
  const atom = () => (chance(35) ? pick("0", "1", "2", "3", "_pid") : chance(8) ? `len(${buffered()})` : variable());
  const value = () =>
    pick(
      atom,
      atom,
      () => pick("255", "(0 - 1)", "7"),
      () => `((${atom()} + 1) % 3)`,
      () => `((${atom()} ${pick("+", "-", "*", "^", "|", ">>", "<<")} ${pick("1", "2", "(l & 3)")}) & 3)`,
      () => `(${atom()} > 1 -> ${atom()} : 1)`,
    )();
  const pattern = () => pick("0", "1", "_", "eval(x)");
  const condition = () =>
    pick(
      () => `${atom()} ${pick("==", "!=", "<", "<=", ">")} ${atom()}`,
      () => `(${atom()} < 2 ${pick("&&", "||")} ${atom()} != 1)`,
      () => `${buffered()}${pick("?", "??")}[${pattern()},${pattern()}]`,
      () => `${pick("nempty", "nfull", "empty")}(${buffered()})`,
    )();

  const simple = (inDStep) =>
    pick(
      () => `${variable()} = ${value()}`,
      () => `${variable()} = ${value()}`,
      () => `${variable()} = ${value()}`,
      () => (inDStep ? "skip" : condition()),
      () => (inDStep ? "f = !f" : `${buffered()}${pick("!", "!", "!!")}(${value()} & 3),${pick("1", "f", "(x & 1)")}`),
      () => (inDStep ? "l = x" : `${buffered()}${pick("?", "?", "??")}${pick("l", "x", pattern())},${pick("f", "_", "1")}`),
      () =>
        inDStep || !rendezvous ? "u++" : `${pick("r[0]", "r[(x & 1)]", "r[1]")}${pick(`!(${value()} & 3)`, "?l", "?1", "?x")}`,
      () => (inDStep || !rendezvous ? "u--" : `r[0]${pick("!1", "!l", "?l", "?eval(x)")}`),
      () => pick("skip", "via = mine; via = c", "via = d[1]", `assert(${atom()} != 3)`, inDStep ? "skip" : "timeout"),
      () => (priorities && !inDStep ? `set_priority(${below(3)}, ${1 + below(3)})` : "x = 0"),
    )();
  const sequence = (depth, context) => some(1 + below(3), () => statement(depth, context)).join("; ");
  const options = (depth, context) => {
    const option = () => `:: ${context.dStep ? `${condition()}; ` : ""}${sequence(depth, context)}`;
    return some(1 + below(2), option).join(" ");
  };
  const statement = (depth, context) => {
    if (depth === 0 || chance(55)) return simple(context.dStep);
    const inner = depth - 1;
    const choice = () => `if ${options(inner, context)} ${context.dStep ? ":: else" : pick("", ":: skip", ":: true")} fi`;
    if (context.dStep) return choice();
    return pick(
      choice,
      () => `if :: ${atom()} > 0 -> ${sequence(inner, context)} :: else -> ${sequence(inner, context)} fi`,
      () => `atomic { ${sequence(inner, { atomic: true })} }`,
      () => `atomic { ${sequence(inner, { atomic: true })} }`,
      () => `skip; d_step { ${pick(condition(), "x = 1")}; ${sequence(inner, { dStep: true })} }`,
      () => (context.atomic ? `for (k : 0 .. 2) { a[k] = (a[k] + 1) % 2 }` : `do ${options(inner, context)} :: break od`),
      () => `{ ${sequence(inner, context)} } unless { ${atom()} == 2; ${simple()} }`,
      () => (context.atomic ? "skip" : `skip; ${pick("end", "progress", "accept")}${labels++}: x = ${value()}`),
    )();
  };

  const body = (extra = "") => {
    const main = sequence(2, {});
    const locals = "byte l, k; chan mine = [1] of { byte, bit }; chan via; via = c;";
    return `{ ${locals} ${extra} ${chance(60) ? `end: do :: x < 9; ${main} ${chance(50) ? options(1, {}) : ""} od` : main} }`;
  };
  const heading = (name) =>
    `proctype ${name}() ${priorities ? `priority ${1 + below(2)}` : chance(8) ? "provided (x != 2)" : ""}`;
  const proposition = () => pick("(x == 0)", "(x > 1)", "(f)", "(len(c) > 0)", "(a[0] == 1)");
  const [p, q] = some(2, proposition);
  return `typedef T { byte v[2]; short w = -1 }
byte x, a[3]; bit f; short s; unsigned u : 2; T t[3];
chan c = [2] of { byte, bit }; chan d[2] = [${1 + below(3)}] of { short, byte };
${rendezvous ? "chan r[2] = [0] of { byte };" : ""}
${spawns ? `proctype worker(byte n) ${body("x = n;")}\nproctype helper() { byte own = _pid; f = 1 }` : ""}
active ${pick("", "", "[2]")} ${heading("p")} ${body()}
active ${heading("q")} ${body(spawns ? pick("run worker(1);", "run helper(); run worker(x);", "if :: run helper() :: run worker(2) fi; run helper();") : "")}
ltl property { ${pick(`<> ${p}`, `[] <> ${p}`, `<> [] ${p}`, `[] (${p} -> <> ${q})`, `${p} U ${q}`, `[] (${p} || ${q})`, `([] <> ${p}) -> ([] <> ${q})`)} }
`;
}
