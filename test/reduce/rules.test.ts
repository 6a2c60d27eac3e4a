// For each rule of the reductions, the smallest model whose error a reduction without that rule would hide.
import { describe, expect, test } from "vitest";
import { formatTrail, parseTrail, replay } from "../../src/index.js";
import { ENGINES } from "../engine/run-check.js";
import { active, lastCheck, run, source, strict } from "./run.js";

// biome-ignore format: a row per rule
const VIOLATED = {
  "a private loop must not starve the others": active("do :: l = 1 - l; l < 2 od", "assert(false)"),
  "nor a loop with a choice": active("do :: l = 1 :: l = 0; l == 0 od", "assert(false)"),
  "nor a counter that wraps": active("do :: l++; l >= 0 od", "assert(false)"),
  "nor two processes that talk": `chan c = [1] of { bit }; ${active("do :: c!1 od", "do :: c?1 od", "assert(false)")}`,
  "nor two that shake hands": `chan c = [0] of { bit }; ${active("do :: c!1 od", "do :: c?1 od", "assert(false)")}`,
  "nor a loop of runs": `proctype W() { skip } ${active("assert(false)", "do :: run W(); _nr_pr == 2 od")}`,
  "every option of a merged choice is taken": `byte g; ${active("g = 1; if :: l = 1 :: l = 2 fi; g = l", "assert(g != 2)")}`,
  "a read clashes with a later write": `byte g; ${active("skip; g = 1", "assert(g == 0)")}`,
  "a blocked option may become executable": `byte g; ${active("g = 1", "if :: g == 1 -> assert(false) :: skip fi")}`,
  "a blocked process may wake and write": `byte g, h; ${active("h = 1", "h == 1; g = 1", "assert(g == 0)")}`,
  "an index may come to name the same cell": `byte a[2]; ${active("l = 1; a[l] = 1", "assert(a[1] == 0)")}`,
  "an empty channel may fill": `chan c = [1] of { bit }; ${active("c!1", "if :: c?1 -> assert(false) :: skip fi")}`,
  "else notices an empty channel": `chan c = [1] of { bit }; ${active("if :: c?1 :: else -> assert(false) fi", "c!1")}`,
  "so does an escape": `chan c = [1] of { bit }; ${active("assert(false) unless c?1", "c!1")}`,
  "so does an atomic": `chan c = [1] of { bit }; bit g; ${active("atomic { g = 1; c?1; g = 0 }", "assert(!g)", "c!1")}`,
  "a sorted send changes the head": `chan c = [2] of { byte }; ${active("c!2; c!!1", "c?l; assert(l == 2)")}`,
  "else notices that nobody listens yet": `chan c = [0] of { bit }; bit g; ${active("end: g; if :: c!1 :: else -> assert(false) fi", "g = 1; l++; end: c?1")}`,
  "so does a send in an atomic": `chan c = [0] of { bit }; bit g, h; ${active("h; atomic { g = 1; c!1 }", "h = 1; l++; atomic { c?1; g = 0 }", "assert(!g)")}`,
  "a sender may get a handshake back": `chan c = [0] of { bit }; chan d = [0] of { bit }; bit g; ${active("assert(g)", "c!1; d?g", "atomic { c?1; d!1 }")}`,
  "a removal decides the next pid": `proctype W() { assert(_pid == 1) } ${active("run W()", "skip")}`,
  "in either order": `proctype W() { assert(_pid == 2) } ${active("run W()", "skip")}`,
  "a removal takes a channel away": `chan g; ${active("g != 0; g!1", "chan c = [1] of { bit }; g = c").replace("byte l; chan", "chan")}`,
  "_nr_pr sees a removal": active("assert(_nr_pr == 1)", "skip"),
  "a process sees a label": active("skip; here: skip; skip", "assert(!P@here)"),
  "a process sees a local": active("l = 1; l = 0", "assert(P:l == 0)"),
  "provided reads a global": "bit g; active proctype P() provided (!g) { skip; skip } active proctype Q() { g = 1 }",
    "else notices a receiver's provided clause": "bit g; chan c = [0] of { bit }; active proctype W() { g = 1 } active proctype R() provided (g) { end: c?1 } active proctype S() { if :: c!1 :: else -> assert(false) fi }",
  "which the sender itself may make true": "bit g, h; chan c = [0] of { bit }; active proctype S() { atomic { g = 1; c!1 } } active proctype R() provided (g) { c?h } active proctype U() { assert(h) }",
  "a private step of higher priority interrupts a receiver": "bit go, g; chan c = [0] of { bit }; active proctype P() priority 2 { go = 1; skip } active proctype S() priority 2 { go; c!1 } active proctype R() { atomic { c?g; g = 0 } } ltl { [] !g }",
  "a trace may fail on a send that it does not watch": `chan c[2] = [1] of { bit }; chan d = [1] of { bit }; byte g; ${active("d!1", "g = 5; g = 0")} trace { end: c[g]!1 }`,
  "a label can mark the closing brace": "bit g; active [2] proctype P() { end: atomic { !g; g = 1 }; do :: accept: break od }",
    "provided keeps a parameter alive": "proctype W(bit x) provided (x) { x = 1; end: assert(false) } init { run W(1) }",
  "a removal can be an escape": "active proctype P() { do :: assert(false) unless { break } od } active proctype Q() { skip }",
  "which only the highest pid can take": "bit g; active [2] proctype P() { end: atomic { !g; g = 1 }; do :: { g = 1; assert(!g) } unless { break } od }",
  "and after which the frame stays clear": "byte g; proctype W() { byte x = 5; do :: { x > 0; x++ } unless { break } od } proctype V() { byte y; assert(y != 0 || g != 9); y = 7; y > 0 } init { do :: g < 9 -> g++; run W(); _nr_pr == 1; run V(); _nr_pr == 1 :: else -> break od }",
  "a run of higher priority stops the others": "bit g; proctype W() { do :: g = 0 od } active proctype P() { g = 1; run W() priority 2 } active proctype Q() { do :: assert(!g) od }",
  "timeout is false again in a merged run": "proctype W() { bit b = timeout; do :: assert(b) od } active proctype P() { timeout; run W() }",
    "a trace sees a label within an atomic": "chan c = [1] of { bit }; active proctype P() { atomic { skip; here: c!0 } } trace { end: c!P@here }",
  "a new process reads globals": `bit g; proctype W() { bit b = g; assert(!b) } ${active("g = 1", "run W()")}`,
  "a trace sees the order of sends": `chan c = [1] of { bit }; chan d = [1] of { bit }; ${active("c!1", "d!1")} trace { d!1; c!1 }`,
  "an unread array is still indexed": `byte a[2]; ${active("l = 2; a[l] = 1")}`,
  "an unread quotient is still worked out": `byte g; ${active("l = 1; l--; printf(\"%d\", 1 / l); g = 1")}`,
  "a guard on a global proves nothing for the next step": `byte g, a[2]; ${active("end: g < 2; a[g] = 1", "g = 2")}`,
  "a number can name a channel": `chan c = [1] of { byte }; chan v; ${active("v = 1; v!1", "c?l; assert(l == 0)")}`,
  "both orders of visible steps count": `bit a, b; ${active("a = 1", "b = 1")} ltl { [] (a <= b) }`,
  "also for a row that goes by the pid": "bit a[2]; active [2] proctype P() { a[_pid] = 1 } ltl { [] (a[0] <= a[1]) }",
  "X counts private steps": `bit g; ${active("l++; l++; g = l > 0")} ltl { X X g }`,
  "a never claim may, too": `bit g; ${active("l++; l++; g = l > 0")} never { !g; !g; !g }`,
  "a private loop may starve a process": `bit g; ${active("g = 1", "do :: skip; l++ od")} ltl { <> g }`,
  "_last sees private steps": `${active("skip; end: false", "skip; skip; end: false", "skip; end: false")} ltl { [] (_last == 1 -> [] (_last != 0 -> [] _last != 1)) && [] (_last == 2 -> [] _last != 1) }`,
  "a CTL goal keeps its variables alive": `bit g; ${active("g = 1")} ctl { AG !g }`,
  "a pid in an assertion tells processes apart": "bit g, h; active [2] proctype P() { end: atomic { !g; g = 1 }; h; assert(_pid == 1) } active proctype Q() { g; h = 1 }",
  "so does a constant that is compared with an owner": "byte o; active [2] proctype P() { bit b; b = !b; b; o = _pid + 1; assert(o != 2) }",
  "so does the order of removals": "bit g; active proctype M() { end: g; assert(_nr_pr == 3) } active [2] proctype P() { end: atomic { !g; g = 1 } }",
};

describe.each(["stepper", "kernel"])("on the %s", (engine) => {
  test.each(Object.entries(VIOLATED))("%s", async (_, text) => {
    const [reduced, whole] = [
      await lastCheck(text, { tuning: strict(ENGINES[engine]) }),
      await lastCheck(text, { reduce: false }),
    ];
    expect([reduced.result, reduced.violation?.kind]).toEqual(["violated", whole.violation.kind]);
    expect(reduced.reductions.withheld ?? "").not.toContain("carry over");
  });
});

test("instances that start differently keep their own unreached statements and warnings", async () => {
  const text = "active [2] proctype P() { byte l = _pid; end: l == 0; l = 5 }";
  const { checks, warnings } = await run(text);
  expect([checks[0].unreached.map(({ statement }) => statement), warnings.map(({ message }) => message)]).toEqual([
    ["}"],
    ["P[1] never moves"],
  ]);
});

test.each([
  ["a private choice is merged", 2, 2],
  ["but not a row of them, whose paths multiply", 40, 11],
])("%s", async (_, choices, states) => {
  const { result, statistics } = await lastCheck(
    active(`${"if :: l = 1 :: l = 2 fi; assert(l > 0); ".repeat(choices)} end: false`),
  );
  expect([result, statistics.states]).toEqual(["holds", states]);
});

test("a heavy loop is not merged, since every path to it would repeat it", async () => {
  const { statistics } = await lastCheck("active proctype P() { short i; for (i : 1 .. 1000) { skip } }");
  expect(statistics.states).toBeGreaterThan(1000);
});

test.each([
  [
    "a removal as the escape of an atomic",
    "byte g; active [2] proctype P() { atomic { g++; do :: { g < 3; g++ } unless { break } od } }",
  ],
  [
    "a process started after a timeout",
    "bit g; proctype W() { bit b = timeout || g; end: b; g = 0 } init { if :: g = 1 :: skip fi; atomic { timeout; run W() } }",
  ],
])("a kernel and the stepper count alike with %s", async (_, text) => {
  const count = async (tuning) => (await lastCheck(text, { tuning, reduce: false, ignoreEndStates: true })).statistics.states;
  expect(await count(ENGINES.kernel)).toBe(await count(ENGINES.stepper));
});

test("the walks that prepare a kernel lose messages too, and so reach nothing new", async () => {
  const text = `chan c = [1] of { bit }; ${active("c!1; l = 7 unless c!1")}`;
  const { unreached } = await lastCheck(text, { loseMessages: true, tuning: ENGINES.kernel });
  expect(unreached.map(({ statement }) => statement)).toEqual(["l = 7"]);
});

test("run is refused in an offer, which is worked out before anyone takes it", async () => {
  const sending = (capacity) => `chan c = [${capacity}] of { byte }; proctype W() { skip } init { c!run W() }`;
  await expect(run(sending(0))).rejects.toThrow("may be a rendezvous");
  expect((await lastCheck(sending(1))).result).toBe("holds");
});

test("an error beyond the point where the claim drops the run does not count", async () => {
  expect((await lastCheck(`bit g; ${active("g = 1; l = 1 / l")} ltl { <> g }`)).result).toBe("holds");
});

test("an error in one process does not hide those of others from --max-errors", async () => {
  const { counterexamples } = await lastCheck(active("assert(false)", "assert(0 > 1)"), { maxErrors: 5 });
  expect(counterexamples).toHaveLength(2);
});

// biome-ignore format: a row per reduction
test.each([
  ["slicing", `int count; ${active("do :: count++ od")}`, 1],
  ["slicing", `chan c = [3] of { byte }; ${active("do :: c!l; l++ :: c?l od")}`, 4],
  ["dead variables", active("do :: select (l : 1 .. 9); assert(l > 0) od"), 1],
  ["step merging", active("for (l : 1 .. 100) { skip }"), 3],
  ["partial order", `chan c = [9] of { byte }; ${active("for (l : 1 .. 9) { c!l }", "end: do :: c?l; assert(l < 10) od")}`, 2],
  ["partial order", "byte a[6]; proctype W(byte i) { a[i]++; a[i]++; assert(a[i] == 2) } init { byte k; atomic { for (k : 0 .. 5) { run W(k) } } }", 2],
  ["symmetry", "byte g; active [8] proctype P() { do :: g++; assert(g < 9); g-- od }", 45],
  ["symmetry", "byte o; bit in[6]; active [6] proctype P() { do :: atomic { o == 0; o = _pid + 1 }; in[_pid] = 1; assert(in[_pid] && o == _pid + 1); o = 0 od }", 19],
])("%s: %s", async (name, text, states) => {
  const { result, reductions, statistics } = await lastCheck(text);
  expect([result, statistics.states]).toEqual(["holds", states]);
  expect(reductions.used).toContain(name);
});

test.each([
  ["the formula has X", "ltl { [] (g -> X g) }", {}],
  ["a never claim may count steps", "never { !g; !g; g == 2 }", {}],
  [undefined, "ltl { <> g }", { fair: true }],
  [undefined, "fairness { g } ltl { <> g }", {}],
  ["strong fairness sees the order of steps", "active proctype L() { do :: skip od } ltl { <> g }", { strongFair: true }],
  ["CTL sees every choice", "ctl { AG EF g }", {}],
  ["the model uses _last", "ltl { [] _last < 2 }", {}],
  ["the model uses enabled", "ltl { <> !enabled(0) }", {}],
  [undefined, "active proctype H() priority 2 { skip }", {}],
  ["the model has priorities and rendezvous", "chan r = [0] of { bit }; active proctype H() priority 2 { skip }", {}],
  [
    "fairness under priorities sees the order of steps",
    "active proctype L() { do :: skip od } active proctype H() priority 2 { skip } ltl { <> g }",
    { fair: true },
  ],
  ["the counterexample must be a shortest one", "", { shortest: true }],
  [undefined, "never { do :: assert(g < 2) od }", {}],
])("partial order is withheld because: %s", async (reason, rest, options) => {
  const { result, reductions } = await lastCheck(`bit g; ${active("l++; g = l", "l++")} ${rest}`, options);
  expect([result, reductions.withheld, reductions.used.includes("partial order")]).toEqual(["holds", reason, !reason]);
});

test("partial order backs off where every step depends on every other", async () => {
  const text =
    "byte g, h; active proctype P() { do :: g = g + h + 1 od } active proctype Q() { do :: h = h + g + 1 :: assert(g < 256) od }";
  const { reductions } = await lastCheck(text, { tuning: ENGINES.kernel });
  expect(reductions).toEqual({ used: [], withheld: "it would cost more time than it saves" });
});

describe("a counterexample is one of the user's model", () => {
  const replayed = async (text) => {
    const { trail, reductions } = await lastCheck(text);
    expect(reductions.used).not.toEqual([]);
    const [check] = (await replay(source(text), parseTrail(formatTrail(trail)))).checks;
    expect(check.result).toBe("violated");
    return check;
  };

  test("with every merged step and dropped value", async () => {
    const { story } = await replayed(`byte note; ${active("l = 7; note = l + 1; assert(l == 0)")}`);
    expect(story.excerpt().map(({ changes }) => changes.map(({ name, value }) => `${name}=${value}`).join())).toEqual([
      "l=7",
      "note=8",
      "",
    ]);
  });

  test("with a cycle that comes back in all but a counter that nothing reads", async () => {
    const { trail } = await replayed(`int laps; bit g; ${active("do :: laps++ od")} ltl { <> g }`);
    expect(trail).toMatchObject({ steps: [[0, 0]], cycleStart: 0 });
  });

  test("but not one that changes anything else", async () => {
    const text = `int laps; bit g; ${active("do :: laps < 3 -> laps++ :: skip od")} ltl { <> g }`;
    const { trail } = await lastCheck(text);
    const steps = [
      [0, 0],
      [0, 0],
    ];
    await expect(replay(source(text), { ...trail, steps, cycleStart: 0 })).rejects.toThrow("does not close");
  });

  test("with interchangeable processes that take turns in the cycle", async () => {
    const text = "byte o; bit g; active [3] proctype P() { do :: atomic { o != _pid + 1; o = _pid + 1 } od } ltl { <> g }";
    expect((await replayed(text)).story.processes.length).toBeGreaterThan(1);
  });

  test("or that end in any order", async () => {
    const { violation } = await replayed("byte g; active [3] proctype P() { atomic { g < 2; g++ } }");
    expect(violation.kind).toBe("invalid-end-state");
  });
});

test("a variable that matters still draws a truncation warning, and one that does not draws none", async () => {
  const { warnings } = await run(`byte g, idle; ${active("l = 200; idle = l + l; g = l + 100; assert(g)")}`);
  expect(warnings.map(({ message }) => message)).toEqual(["300 does not fit `g`, of type byte, and becomes 44"]);
});

test("xr and xs are not trusted, and a false one draws a warning", async () => {
  const reader = (index) => `chan c[2] = [2] of { bit }; proctype R(byte i) { xr c[i]; end: c[i]?1; assert(_pid == 2) }
    init { xs c[0]; atomic { run R(${index}); run R(0) }; c[0]!1 }`;
  const [shared, separate] = [await run(reader(0)), await run(reader(1))];
  expect([shared.checks[0].result, separate.checks[0].result]).toEqual(["violated", "holds"]);
  expect(shared.warnings).toMatchObject([{ code: "false-exclusive", message: expect.stringContaining("also receives from") }]);
  expect(separate.warnings.filter(({ code }) => code === "false-exclusive")).toEqual([]);
});
