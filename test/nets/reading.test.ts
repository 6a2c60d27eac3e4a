import { describe, expect, test } from "vitest";
import { Budget } from "../../src/budget/budget.js";
import { drawNet } from "../../src/nets/drawing.js";
import { bindingName, tokensIn } from "../../src/nets/net.js";
import { readNet } from "../../src/nets/read.js";
import { asDot } from "../../src/report/graphs/dot.js";
import { attempt, ModelError } from "../../src/text/diagnostic.js";
import { positionOf, sourceFile } from "../../src/text/source.js";
import { coloured, constant, DECLARATIONS, number, op, sort, times } from "./coloured.js";
import { arc, label, netOf, place, pnml, solverOf, structured, transition } from "./support.js";

function errorOf(work): string {
  const error = attempt(work);
  if (!(error instanceof ModelError)) return "no error";
  const { line, column } = positionOf(error.diagnostic.span);
  return `${line}:${column} ${error.message}${error.diagnostic.hint ? `; ${error.diagnostic.hint}` : ""}`;
}

const [x, y, n] = ["x", "y", "n"].map((id) => `<variable refvariable="${id}"/>`);
const [a, b, all] = [constant("a"), constant("b"), `<all>${sort("C")}</all>`];

const tool = (data) => `<toolspecific tool="other">${data}</toolspecific>`;

describe("plain nets", () => {
  const NET = pnml(
    place("p", 5, label("name", "café")),
    '<page id="inner"><referencePlace id="r" ref="p"/><place id="q"/></page>',
    transition("t"),
    arc("p", "t", 2),
    '<arc source="r" target="t"/>',
    '<arc source="t" target="q"><inscription><value>Default,4</value></inscription></arc>',
  );

  test.each([NET, `\uFEFF${NET.replaceAll("\n", "\r\n")}`])("pages, references, weights and parallel arcs", (text) => {
    const { places, shifts } = netOf(text);
    expect(places.map(({ name }) => name)).toEqual(["café", "q"]);
    expect(shifts[0].effects).toEqual([
      { slot: 0, least: 3, change: -3 },
      { slot: 1, least: 0, change: 4 },
    ]);
  });

  test("a name that is not unique gives way to the id", () => {
    const named = (id, name) => place(id, 0, label("name", name));
    const { places } = netOf(pnml(named("p", "same"), named("q", "same"), named("r", "p"), named("s", "own")));
    expect(places.map(({ name }) => name)).toEqual(["p", "q", "r", "own"]);
  });

  test("a formula hears of a name that is not unique", () => {
    const named = (id, name) => place(id, 0, label("name", name));
    const file = sourceFile("net.pnml", pnml(named("p", "same"), named("q", "same"), named("r", "p")));
    const read = (text) =>
      readNet(file, {
        formulas: [{ logic: "ltl", name: "f", source: sourceFile("--ltl", text) }],
        formulaFiles: [],
        budget: new Budget(),
      });
    expect(errorOf(() => read("same"))).toBe("1:1 several places are named `same`; write an id, such as `p`");
    expect(read("q || p").warnings).toMatchObject([{ span: { start: 5 }, hint: "for the other, write its id `r`" }]);
  });

  test("the drawing has tokens and weights, and names stay text", () => {
    const dot = asDot([drawNet(netOf(NET.replace("café", "&quot;]; x")))]);
    expect(dot).toContain('[shape="ellipse", label="\\"]; x\\n5"]');
    expect(dot).toContain('g0_2 -> g0_1 [label=" 4 "]');
  });

  test.each([
    [pnml("<!-- \u{1F600} -->", place("p"), "<place id=q/>"), /^6:11 this is not well-formed XML/],
    ['<!DOCTYPE pnml [<!ENTITY e SYSTEM "other.xml">]>\n<pnml>&e;</pnml>', /^2:7 .*entity isn't defined/],
    ["", /^1:1 this is not well-formed XML/],
    ["<svg/>", /^1:1 expected <pnml>, found <svg>/],
    [pnml(), /^2:1 the net has no <place>/],
    [pnml(place("p"), transition("p")), /^5:1 the id `p` is used twice/],
    [
      pnml(place("left"), transition("t"), arc("lfet", "t")),
      /^6:1 no place or transition has the id `lfet`; did you mean `left`/,
    ],
    [pnml(place("p"), arc("p", "p")), /^5:1 this arc joins two places/],
    [pnml(place("p", -1)), /^4:15 this number must be from 0 to 1000000000/],
    [pnml('<place id="p"><initialMarking><token>1</token><token>2</token></initialMarking></place>'), /^4:47 .*a second value/],
    [pnml('<place id="p"><initialMarking><token><value>1</value></token></initialMarking></place>'), /^no error/],
    [pnml(place("p", 1.5)), /^4:15 expected a whole number/],
    [pnml(place("p"), '<referencePlace id="r" ref="r"/>', transition("t"), arc("r", "t")), /^5:1 this reference leads back/],
    [pnml(place("p"), transition("t"), arc("p", "t", '<type value="inhibitor"/>')), /^6:1 an arc of the type `inhibitor`/],
    [pnml(place("p"), transition("t"), arc("p", "t", label("arctype", "reset"))), /^6:1 an arc of the type `reset`/],
    [pnml(place("p", 0, label("marking", 2))), /<marking> in <place> is not supported/],
    [pnml('<place id="p" initialMarking="1"/>'), /^4:1 the attribute `initialMarking`/],
    [pnml(place("p", 0, label("capacity", 2))), /^4:1 a place's capacity/],
    [pnml(place("p"), transition("t"), transition("u", label("priority", 2))), /^6:1 priorities/],
    [pnml(place("p"), transition("t"), '<inhibitorarc source="p" target="t"/>'), /^6:1 <inhibitorarc> is not supported/],
    [pnml(place("p"), transition("t"), '<priorities><order high="t"/></priorities>'), /^6:1 <priorities> is not supported/],
    [pnml(place("p"), transition("t"), '<arc source="p" target="t" inhibitor="true"/>'), /^6:1 the attribute `inhibitor`/],
    [pnml(place("p"), '<transition id="t" guard="x > 1"/>'), /^5:1 the attribute `guard`/],
    [pnml(place("p"), transition("t"), arc("p", "t", tool("<inhibitor/>"))), /^6:\d+ an arc of the type `inhibitor`/],
    [pnml(place("p"), transition("t"), arc("p", "t", tool('<kind value="RESET"/>'))), /^6:\d+ an arc of the type `RESET`/],
    [pnml(place("p"), transition("t"), arc("p", "t", tool("<arcType>read</arcType>"))), /^6:\d+ an arc of the type `read`/],
    [
      pnml(place("p"), transition("t"), arc("p", "t", tool("<inhibitor>false</inhibitor>") + label("type", "ordinary"))),
      /^no error/,
    ],
    [pnml(place("p"), transition("t"), arc("p", "t", '<type value="normal"/><arctype>inhibitor</arctype>')), /type `inhibitor`/],
    [pnml(place("p", 0, tool("<capacity>3</capacity>"))), /^4:1 a place's capacity/],
    [pnml(place("p"), transition("t"), transition("u", tool('<timing priority="2"/>'))), /^6:1 priorities/],
    [
      pnml(place("p"), `<referencePlace id="r" ref="p">${label("initialMarking", 1)}</referencePlace>`),
      /<initialMarking> in <ref/,
    ],
    [pnml(place("p"), transition("t"), '<referencePlace id="r" ref="t"/>', arc("p", "r")), /^6:1 <referencePlace> cannot refer/],
    [pnml("<page>".repeat(20_000), "</page>".repeat(20_000)), /nested more than 500 deep/],
  ])("mistake %#", (text, message) => {
    expect(errorOf(() => netOf(text))).toMatch(message);
  });
});

describe("coloured nets", () => {
  test.each([
    [[x], ["t(x = a)"]],
    [[], ["t(x = a)"]],
    [[op("successor", x)], ["t(x = a)", "t(x = b)", "t(x = c)"]],
    [
      [x, x],
      ["t(x = a)", "t(x = b)", "t(x = c)"],
    ],
  ])("only a place that cannot gain limits the bindings %#", (given, bindings) => {
    const arcs = [["p", "t", x], ...given.map((term) => ["t", "p", term])];
    const drawn = arcs.map(([from, to, term]) => arc(from, to, structured("hlinscription", term)));
    const net = netOf(pnml(DECLARATIONS, coloured("p", "C", a), transition("t"), ...drawn));
    expect(net.shifts.map((_, shift) => bindingName(net, shift))).toEqual(bindings);
  });

  test.each([
    ["C", times(2, all), "{2'a, 2'b, 2'c}"],
    ["C", op("add", a, times(2, op("predecessor", a)), op("successor", constant("c"))), "{2'a, 2'c}"],
    ["C", op("subtract", all, times(2, b)), "{a, c}"],
    ["C", constant("ab"), "{a, b}"],
    ["P", op("tuple", op("add", a, times(3, b)), number(-1)), "{(a, -1), 3'(b, -1)}"],
    ["N", `<empty>${sort("N")}</empty>`, ""],
  ])("marking %#", (type, term, tokens) => {
    const net = netOf(pnml(DECLARATIONS, coloured("p", type, term)));
    expect(tokensIn(net.places[0], net.initial)).toBe(tokens);
  });

  test.each([
    [op("lessthan", x, y), ["x = a, y = b", "x = a, y = c", "x = b, y = c"]],
    [op("and", op("equality", y, op("successor", x)), op("not", op("lessthanorequal", x, b))), ["x = c, y = a"]],
    [
      op("imply", op("inequality", x, a), op("or", op("greaterthan", x, b), '<booleanconstant value="false"/>')),
      ["x = a", "x = c"],
    ],
    [
      op("and", op("equality", x, a), op("greaterthanorequal", n, number(1, '<finiteintrange start="1" end="9"/>'))),
      ["x = a, n = 1"],
    ],
  ])("guard %#", (guard, bindings) => {
    const parts = [
      coloured("p", "C", all),
      transition("t", structured("condition", guard)),
      arc("p", "t", structured("hlinscription", x)),
    ];
    const net = netOf(pnml(DECLARATIONS, ...parts));
    expect(net.shifts.map((_, shift) => bindingName(net, shift))).toEqual(bindings.map((values) => `t(${values})`));
  });

  test("bounds count each colour apart, formulas sum them, and one binding makes a transition live", () => {
    const arcs = [arc("p", "t", structured("hlinscription", x)), arc("t", "p", structured("hlinscription", x))];
    const text = pnml(DECLARATIONS, coloured("p", "C", times(2, constant("ab"))), coloured("q", "P"), transition("t"), ...arcs);
    const formula = "p == 4 && p[b] == 2 && !p[c] && q[a, -1] == 0";
    const { answer } = solverOf(text, [["ctl", formula]]);
    expect([answer("bounded").value, answer("live").result, answer(formula).result]).toEqual([2, "holds", "holds"]);
  });

  test.each([
    [coloured("p", "N", a), /expected the sort N/],
    [coloured("p", "C", x), /cannot have a variable/],
    [coloured("p", "D"), /no sort has the id `D`/],
    [coloured("p", "C", op("successor", all)), /expected one colour/],
    [coloured("p", "C", op("cardinality", all)), /<cardinality> is not supported/],
    [
      coloured("p", "C", op("subtract", op("add", a, times(1e9, times(1e9, a))), times(1e9, times(1e9, a)))),
      /more than 1000000000/,
    ],
    [`<place id="p">${structured("hlinitialMarking", constant("dot"))}</place>`, /^no error/],
    [coloured("p", "C", times(1e9, times(2, a))), /more than 1000000000 tokens/],
    [
      `<place id="p">${structured("type", `<productsort>${sort("P").repeat(9)}</productsort>`)}</place>`,
      /more than 1000000 colours/,
    ],
    [coloured("p", "C") + transition("t") + arc("p", "t"), /needs an <hlinscription>/],
  ])("mistake %#", (part, message) => {
    expect(errorOf(() => netOf(pnml(DECLARATIONS, part)))).toMatch(message);
  });
});

describe("formulas", () => {
  const NET = pnml(place("X", 1), place("q", 0, label("name", "the end")), transition("go"), arc("X", "go"), arc("go", "q", 3));

  test.each([
    ["ltl", 'X && X "the end" == 3 && X X !X', "holds"],
    ["ltl", "X U q && X -> <> deadlock", "holds"],
    ["ltl", "[] 3 * X + q == 3", "holds"],
    ["ltl", "G F fireable(go)", "violated"],
    ["ctl", "A[X || false U q] && EX !EX true && AX AX false && EF EG q", "holds"],
    ["ctl", "AX AF X", "violated"],
  ])("%s %s", (logic, formula, result) => {
    expect(solverOf(NET, [[logic, formula]]).answer(formula).result).toBe(result);
  });

  test.each([
    ["ltl", "[] og", "1:4 the net has no place or transition `og`; did you mean `go`?"],
    ["ltl", "q &&", "1:5 expected a formula, found the end of the formula"],
    ["ltl", "q -> q -> q", "1:8 a row of arrows"],
    ["ltl", "AG q", "1:1 `AG` belongs to CTL; use --ctl for this formula"],
    ["ltl", "q * q > 1", "1:3 one factor must be a constant"],
    ["ltl", "go + 1", "1:4 this takes numbers of tokens, and is given a condition"],
    ["ctl", "[] q", "1:1 in CTL, every temporal operator says"],
    ["ctl", `${"(".repeat(900)}q`, "nested more than"],
  ])("mistake %#", (logic, formula, message) => {
    expect(errorOf(() => solverOf(NET, [[logic, formula]]))).toContain(message);
  });

  const within = (names: string, inner: string) =>
    names.split(" ").reduceRight((text, name) => `<${name}>${text}</${name}>`, inner);
  const file = (formula) => within("property-set property", within("id", "f") + within("formula", formula));
  const marked = within("integer-le", within("integer-constant", "3") + within("tokens-count place", "q"));
  const go = within("is-fireable transition", "go");

  test.each([
    [within("exists-path finally", marked), { result: "holds" }],
    [within("all-paths globally negation", marked), { result: "violated" }],
    [within("all-paths next next", marked), { result: "holds" }],
    [within("all-paths next exists-path next", marked), { result: "violated" }],
    [within("all-paths until", within("before", go) + within("reach conjunction", `${marked}<deadlock/>`)), { result: "holds" }],
    [within("place-bound", within("place", "X") + within("place", "q")), { value: 3 }],
  ])("of the contest %#", (formula, answer) => {
    expect(solverOf(NET, [], [file(formula)]).answer("f")).toMatchObject(answer);
  });

  test("a sum of the contest must stay exact", () => {
    const sum = within("integer-sum", within("integer-constant", "1000000000000").repeat(1001));
    expect(errorOf(() => solverOf(NET, [], [file(within("integer-le", sum + sum))]))).toContain("too large");
  });

  test("a formula of the contest must be LTL or CTL", () => {
    expect(errorOf(() => solverOf(NET, [], [file(within("exists-path finally globally", go))]))).toContain("neither LTL nor CTL");
  });
});
