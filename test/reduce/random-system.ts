// Small concurrent models with properties. Each uses a few of the language's constructs, and each of its processes a few
// of the variables, so that there is much to reduce and a wrong rule is not covered up by another.
import { seededRandom } from "../../src/lts/random.js";

/** How many models in a hundred have each. */
// biome-ignore format: a table
const FEATURES = {
  buffered: 45, rendezvous: 35, localChannels: 12, mobileChannels: 15, polls: 25, sorted: 15, atomic: 50, dStep: 30,
  unless: 20, otherwise: 60, timeout: 20, arrays: 40, structs: 15, ownRow: 25, owner: 15, pid: 25, spawns: 25, init: 10,
  count: 12, remote: 20, labels: 30, loops: 45, counters: 25, jumps: 15, provided: 14, priorities: 10, setPriority: 3,
  introspection: 4, asserts: 30, faults: 8, tally: 30, hidden: 10, trace: 5, spins: 4, exclusive: 10, truncation: 10,
};

/** `forSpin` leaves out what SPIN refuses or gets wrong. The properties are called p0, p1 and so on. */
export function randomSystem(seed, { forSpin = false } = {}) {
  const below = seededRandom(seed * 7919 + 13);
  const chance = (percent) => below(100) < percent;
  const pick = (...items) => {
    const offered = items.filter((item) => item !== false);
    const item = offered[below(offered.length)];
    return typeof item === "function" ? item() : item;
  };
  const some = (count, make) => Array.from({ length: count }, (_, index) => make(index));
  const has = Object.fromEntries(Object.entries(FEATURES).map(([name, percent]) => [name, chance(percent)]));
  has.buffered ||= has.trace || has.mobileChannels || has.exclusive;
  has.priorities ||= has.setPriority;
  if (forSpin) {
    has.rendezvous &&= !has.priorities && !has.introspection;
    has.spins = has.faults = has.priorities = has.setPriority = false;
  }
  const instances = pick(1, 1, 2, 2, 3);
  const small = () => pick("0", "1", "1", "2");
  /** The labels that properties can ask about. */
  const places = [];
  let labels = 0;

  function body(name, prologue = "") {
    const shared = some(pick(1, 1, 2), () => pick("x", "y", "z", "f"));
    const [source, sink] = some(2, () =>
      pick("c", "d", has.mobileChannels && "via", has.localChannels && "mine", has.arrays && "e[(l & 1)]"),
    );
    const port = () => pick("r", "r", has.arrays && "s[(l & 1)]");
    const local = () => pick("l", "l", "m");
    const row = () => pick("0", "1", "(l & 1)", "(m % 3)", has.faults && "l + m");
    const global = () =>
      pick(
        ...shared,
        has.arrays && `a[${row()}]`,
        has.structs && `t[(l & 1)].${pick("w", "v[1]", "v[(m & 1)]")}`,
        has.ownRow && name === "p" && "own[_pid]",
      );
    const variable = () => pick(local, global, has.arrays && chance(30) && "b[(l & 1)]");
    const channel = () => pick(source, sink);
    const pattern = () => pick("0", "1", "_", "eval(l)", `eval(${shared[0]})`);
    const rare = () =>
      pick(
        small,
        has.pid && "(_pid & 1)",
        has.pid && "(_pid % 3)",
        has.count && "(_nr_pr & 1)",
        has.buffered && has.polls && `len(${channel()})`,
        has.remote && name !== "p" && pick("p:l", `p[${below(instances)}]:m`),
        has.ownRow && chance(20) && "own[0]",
        has.introspection && name !== "p" && pick("(_last & 1)", "enabled(0)", !forSpin && "(pc_value(0) & 1)"),
        has.faults && "2 / (m + l - 2)",
      );
    const atom = () => pick(variable, variable, small, rare);
    const value = () =>
      pick(
        atom,
        atom,
        small,
        () => `((${atom()} + 1) % 3)`,
        () => `(${atom()} > 0 -> ${atom()} : 2)`,
        has.truncation && "257",
      );
    const comparison = () => `${variable()} ${pick("==", "!=", "!=", "<=", ">")} ${atom()}`;
    const condition = () =>
      pick(
        comparison,
        comparison,
        () => `(${comparison()} ${pick("&&", "||")} ${comparison()})`,
        has.buffered &&
          has.polls &&
          pick(
            `${channel()}${pick("?", "??")}[${pattern()},${pattern()}]`,
            `${pick("nempty", "nfull", "empty", "full")}(${channel()})`,
          ),
        has.owner && name === "p" && pick("owner == _pid + 1", "owner != _pid + 1", "owner == 0"),
        has.remote && places.length > 0 && name !== "p" && pick(...places.filter((place) => place.startsWith("p")), comparison),
      );
    const assignment = () =>
      pick(
        () => `${local()} = ${value()}`,
        () => `${variable()} = ${value()}`,
        () => `${global()} = ${value()}`,
        has.tally && pick("u++", `note = ${value()}`, `printf("%d %d\\n", _pid, ${value()})`),
        has.owner && name === "p" && pick("owner = _pid + 1", "owner = 0"),
        has.asserts && `assert(${comparison()} || ${comparison()})`,
        has.mobileChannels && `via = ${pick("c", "d", "pub", has.localChannels && "mine")}`,
        has.mobileChannels && chance(40) && `pub = ${pick("via", has.localChannels && "mine")}`,
        has.setPriority && `set_priority(${below(3)}, ${1 + below(2)})`,
      );
    const send = () => `${sink}${has.sorted ? pick("!", "!!") : "!"}(${value()} & 3),${pick("0", "1", "(l & 1)")}`;
    const fields = () => `${pick(local, shared[0] !== "f" && shared[0], pattern)},${pick("_", "_", "1", "k")}`;
    const receive = () =>
      pick(
        `${source}?${fields()}`,
        `${source}?${fields()}`,
        has.polls && `${source}??${fields()}`,
        has.polls && `${source}?<l,_>`,
      );
    const message = () =>
      pick(
        has.buffered && send,
        has.buffered && receive,
        has.rendezvous && `${port()}!(${value()} & 1)`,
        has.rendezvous && `${port()}?${pick("m", "_", "1", "eval(l)", `eval(${shared[0]})`)}`,
        !has.buffered && !has.rendezvous && assignment,
      );
    const guard = () => pick(condition, message, message, has.timeout && chance(40) && "timeout");
    const simple = () => pick(assignment, assignment, assignment, message, chance(30) && guard);
    const sequence = (depth, inside) => some(1 + below(2), () => statement(depth, inside)).join("; ");
    const choice = (depth, inside) => {
      const options = some(1 + below(2), () => `:: ${guard()}; ${sequence(depth, inside)}`);
      return [
        ...options,
        pick(has.otherwise && `:: else; ${simple()}`, has.otherwise && ":: else", `:: ${assignment()}`, ""),
      ].join(" ");
    };
    const labelled = () => {
      const label = `${pick("here", has.labels && "progress", has.labels && "accept", "end")}${labels++}`;
      places.push(`${name}${name === "p" && instances > 1 ? `[${below(2)}]` : ""}@${label}`);
      return `${assignment()}; ${label}: ${simple()}`;
    };
    const retry = () => {
      const label = `again${labels++}`;
      return `${assignment()}; ${label}: ${assignment()}; if :: ${comparison()} -> goto ${label} :: else fi`;
    };
    // Which of its options are ever taken shows which values can meet.
    const probe = () => {
      const [first, second] = [pick(local, rare), pick(global, rare)];
      return `if ${some(3, (value) => `:: ${first} == ${value % 2} && ${second} == ${value >> 1}`).join(" ")} :: else fi`;
    };
    const dStep = () => {
      const opener = pick(condition, assignment, has.buffered && receive, has.rendezvous && !forSpin && "r?m");
      const rest = pick(
        assignment,
        `if :: ${comparison()} -> ${assignment()} :: else fi`,
        has.hidden && `h = ${value()}; ${variable()} = h`,
      );
      return `${assignment()}; d_step { ${opener}; ${rest} }`;
    };
    const statement = (depth, inside) => {
      if (depth === 0 || chance(40)) return simple();
      const inner = depth - 1;
      return pick(
        () => `if ${choice(inner, inside)} fi`,
        () => `if :: ${condition()} -> ${sequence(inner, inside)} :: else -> ${simple()} fi`,
        has.atomic && (() => `atomic { ${simple()}; ${sequence(inner, true)} }`),
        has.atomic && (() => `atomic { ${guard()}; ${sequence(inner, true)} }`),
        has.dStep && dStep,
        has.unless && (() => `{ ${simple()}; ${sequence(inner, inside)} } unless { ${guard()}; ${simple()} }`),
        has.counters && !inside && (() => pick(`for (i : 0 .. 1) { ${simple()} }`, "select (m : 0 .. 2)")),
        has.loops &&
          !inside &&
          chance(40) &&
          (() => `do :: ${guard()}; ${simple()} :: ${comparison()}; break od; ${assignment()}`),
        has.spins && (() => `atomic { ${simple()}; do :: l = (l + 1) % 3 :: ${comparison()}; break od }`),
        has.jumps && !inside && retry,
        probe,
        (has.labels || has.remote) && !inside && labelled,
      );
    };

    const main = some(pick(1, 2, 2, 3), () => statement(pick(1, 1, 2), false))
      .concat(chance(40) ? probe() : [])
      .join(";\n  ");
    const declarations = [
      `byte l${has.pid && chance(40) ? " = _pid % 3" : ""}, m${has.timeout && !forSpin ? " = timeout" : ""}, i, b[2]; bit k;`,
      has.localChannels ? "chan mine = [1] of { byte, bit };" : "",
      has.mobileChannels && name !== "worker" ? "chan via = c;" : "",
      has.exclusive && source.length === 1 && chance(50) ? `xr ${source};` : "",
    ];
    const endless = has.loops && name !== "worker" && chance(60);
    const lastLoop =
      has.unless && !endless && !forSpin && chance(25)
        ? `; ${pick("", "atomic")} { do :: { ${simple()}; ${simple()} } unless { break } od }`
        : "";
    const code = endless
      ? `${pick("end", "top")}: do\n  :: ${simple()}; ${main}\n  ${chance(30) ? `:: ${guard()}; ${simple()}` : ""} od`
      : main + lastLoop;
    return `{\n  ${declarations.join(" ")}\n  ${prologue}${code}\n}`;
  }

  const gate = () => (has.provided && chance(50) ? `provided (${pick("x", "y", "f")} ${pick("!= 2", "!= 1", "== 1")})` : "");
  const heading = (name) => `proctype ${name}() ${has.priorities ? `priority ${1 + below(2)}` : ""} ${gate()}`;
  const run = () =>
    `run worker(${pick("0", "1", "x")}${has.mobileChannels ? `, ${pick("c", "d", has.localChannels && "mine")}` : ""})${has.priorities ? pick("", " priority 2") : ""}`;
  const runs = () => (has.spawns ? `${pick(run, `atomic { ${run()}; ${run()} }`, `if :: ${run()} :: y == 0 fi`)};\n  ` : "");
  const processes = [
    `active [${instances}] ${heading("p")} ${body("p")}`,
    has.spawns
      ? `proctype worker(byte n${has.mobileChannels ? "; chan via" : ""}) ${has.provided && !forSpin ? "provided (n != 2)" : ""} ${body("worker", pick("l = n; n = x; ", "a[n] = 1; ", "l = _pid % 3; "))}`
      : "",
    `${has.init ? "init" : `active ${heading("q")}`} ${body(has.init ? "init" : "q", runs())}`,
    instances < (has.spawns ? 2 : 3) && chance(70) ? `active ${heading("o")} ${body("o")}` : "",
  ];

  const observable = places.filter((place) => /^[pqo][[@]/.test(place));
  const proposition = () =>
    pick(
      () => `(${pick("x", "y", "z", "f")} ${pick("==", "!=", "<=")} ${small()})`,
      () => `(${pick("x", "y")} ${pick("==", "<=", "!=")} ${pick("z", "f", "y")})`,
      has.arrays && `(a[${below(2)}] == ${small()})`,
      has.ownRow && "(own[0] == 0)",
      has.owner && "(owner == 0)",
      has.buffered && pick("(len(c) > 0)", "(d?[1,_])"),
      has.remote && `(p[0]:l == ${small()})`,
      has.count && "(_nr_pr > 2)",
      observable.length > 0 && `(${pick(...observable)})`,
    );
  const formula = () => {
    const [p, q, r] = some(3, proposition);
    return pick(
      `[] (${p} || ${q})`,
      `[] (${p} || ${q} || ${r})`,
      `<> ${p}`,
      `<> (${p} && ${q})`,
      `[] <> ${p}`,
      `<> [] ${p}`,
      `[] (${p} -> <> ${q})`,
      `${p} U ${q}`,
      `${p} W ${q}`,
      `[] (${p} -> [] ${q})`,
      `[] (${p} -> (${p} W ${q}))`,
      `([] <> ${p}) -> ([] <> ${q})`,
      !forSpin && pick(`[] (${p} -> X ${q})`, `X X ${p}`),
    );
  };
  const claim = () => {
    const [p, q] = some(2, proposition);
    return pick(
      `do :: assert(${p} || ${q}) od`,
      `do :: ${p} && !${q} -> break :: else od`,
      `do :: true :: ${p} -> break od; ${p}; ${p}; ${q}`,
    );
  };
  const branching = () => {
    const [p, q] = some(2, proposition);
    return pick(`EF (${p} && ${q})`, `AG (${p} || ${q})`, `AG EF ${p}`, `AG (${p} -> AF ${q})`, `EG ${p}`, `E[${p} U AX ${q}]`);
  };
  const trace = pick("trace { end: do :: c!_,_; c?_,_ od }", "notrace { c!1,_; d!_,_ }", "trace { end: do :: c!_,_; d!_,_ od }");
  return `typedef T { byte v[2]; short w = 1 }
byte x, y, z${chance(30) ? " = 1" : ""}, a[3], own[5], owner, note; bit f; unsigned u : 2; T t[2]; ${has.hidden ? "hidden byte h;" : ""}
chan c = [${1 + below(2)}] of { byte, bit }; chan d = [1] of { byte, bit }; chan e[2] = [1] of { byte, bit }; chan pub = d;
${has.rendezvous ? "chan r = [0] of { byte }; chan s[2] = [0] of { byte };" : ""}
${processes.join("\n")}
${has.trace ? trace : ""}
ltl p0 { ${formula()} }
ltl p1 { ${formula()} }
${!forSpin && chance(30) ? `never p2 { ${claim()} }` : ""}
${!forSpin && chance(20) ? `ctl p3 { ${branching()} }` : ""}
${!forSpin && chance(5) ? `fairness { ${proposition()} }` : ""}
`;
}
