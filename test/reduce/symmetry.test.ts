// For each rule of symmetry, a model that it accepts, and the nearest one that it must refuse.
import { describe, expect, test } from "vitest";
import { formatTrail, parseTrail, replay, verify } from "../../src/index.js";
import { mergesAlike, withStickyImages } from "../../src/promela/reduce/symmetry/proviso.js";
import { reductionLines } from "../../src/report/search-notes.js";
import { LONG } from "../effort.js";
import { ENGINES } from "../engine/run-check.js";
import { commutationFaults, reducedCheck } from "./commutation.js";

const SHARED = "bit g, a[3], b[3]; byte o = 9;";
/** The assertion keeps slicing away from the shared variables. */
const WATCH = "assert(g + a[ID] + b[ID] + (o == ID) < 9)";
const looping = (body) => `byte i, l, p; end: do :: ${body} :: a[ID] = 1 - a[ID] :: g = a[ID] :: ${WATCH} od`;
const active = (body, rest = "") => `${SHARED} ${rest} active [3] proctype P() { ${looping(body).replaceAll("ID", "_pid")} }`;
const started = (init, body = looping("skip"), rest = "") =>
  `${SHARED} ${rest} proctype P(byte id) { ${body.replaceAll("ID", "id")} } init { byte k; ${init} }`;
const copies = (body, declare = (id) => `bit x${id};`) =>
  SHARED + [0, 1, 2].map((id) => `${declare(id)} active proctype P${id}() { ${body.replaceAll("ID", id)} }`).join("\n");
const each = (text, separator = " ") => [0, 1, 2].map((id) => text.replaceAll("#", id)).join(separator);
const forAll = (body) => `atomic { for (i : 0 .. 2) { ${body} } }`;
const ALL_AT_ONCE = "atomic { for (k : 0 .. 2) { run P(k) } }";
const ONE_BY_ONE = each("run P(#)", "; ");
const ENDING = `a[ID] = 1; g = 1 - g; ${WATCH}`;
const BOXES = "chan c[3] = [1] of { byte };";
const LINKS = "typedef Links { chan to[3] = [1] of { bit } }; Links n[3];";
const LOCAL_SUM = "l = 0; for (i : 0 .. 2) { l = l + s[i] }; g = l > 1 :: s[ID] = 1";
const withLocalArray = (text) => text.replace("byte i,", "bit s[3]; byte i,");
const SEARCH = "for (i : 0 .. 2) { if :: a[i] -> break :: else fi }";
const unevenly = (text) => text.replace("o = 9", "o = 2");
const ROUND = "do :: a[p] -> break :: else -> p = (p + 1) % 3 od; a[p] = 0";

// biome-ignore format: a row per rule
const ACCEPTED = {
  "ids from run": [started(ALL_AT_ONCE), "3"],
  "two proctypes to an id": [started("atomic { for (k : 0 .. 2) { run P(k); run Q(k) } }", undefined, "proctype Q(byte n) { end: do :: a[n] = 0 od }"), "3x2"],
  "a start-up that ends in steps of its own": [started("run M(); atomic { for (k : 0 .. 2) { run P(k) }; printf(\"go\"); k = 0 }", undefined, "proctype M() { end: do :: g = 0 od }"), "3"],
  "two groups": [`${active("skip")} active [2] proctype Q() { end: do :: g = 1; g = 0 od }`, "3 2"],
  "a kind and an id": [`bit x[2], y[2]; proctype P(bit kind, n) { do :: kind -> x[n] = !x[n] :: !kind -> assert(y[n] < 2); y[n] = !y[n] od } init { atomic { run P(0, 0); run P(0, 1); run P(1, 0); run P(1, 1) } }`, "2x2"],
  "copies with variables of their own": [copies("end: do :: xID = 1 - xID; a[ID] = xID :: assert(a[ID] + xID < 3) od"), "3"],
  "ids in variables and arrays": [active("o = ID :: n[ID] = o :: n[ID] != 9 -> b[n[ID]] = 1", "byte n[3] = 9;"), "3"],
  "ids with an offset": [active("n = ID + 1 :: n > 0 -> p = n - 1; b[p] = 1", "byte n;"), "3"],
  "ids in a structure, twice over": [active("o = ID :: o != 9 -> r[ID].to[o] = 1; g = r[o].to[ID]", "typedef R { bit to[3] }; R r[3];"), "3"],
  "ids in messages, and channels by id": [active("o = ID :: o != 9 -> end1: c[o]!ID :: c[ID]?p -> b[p] = 1", BOXES), "3"],
  "a channel for each pair": [`${LINKS} active [3] proctype P() { byte p; end: do :: atomic { select (p : 0 .. 2); if :: p != _pid -> n[_pid].to[p]!1 :: n[p].to[_pid]?1 :: else fi } od }`, "3"],
  "also if a send on one opens a loop": [active("o = ID :: o != 9 -> end1: n[o].to[ID]?1 :: do :: n[ID].to[ID]!1 :: g -> break od", LINKS), "3"],
  "channels in messages": [`chan s = [2] of { chan }; active [3] proctype P() { chan r = [1] of { bit }; end: do :: s!r; r?1 od } active proctype S() { chan r; end: do :: s?r; r!1 od }`, "3"],
  "a local that is an id only here and there": [active("p = o; if :: p != 9 -> b[p] = 1 :: else fi; p = g + 1; g = p > 1 :: o = ID"), "3"],
  "a first value that nobody reads": ["byte turn; active [3] proctype P() { do :: turn = _pid; assert(turn == _pid || turn != 7) od }", "3"],
  "or one that is read": [unevenly(active("o = ID")), "3"],
  "a token that one id starts with": [started(`a[1] = 1; ${ALL_AT_ONCE}`), "3"],
  "reply channels that the starter declares": [`proctype C(byte id; chan ask, reply) { do :: ask!id, reply; reply?eval(id) od } proctype S(chan ask) { chan r; byte p; do :: ask?p, r; r!p od }
    init { chan ask = [1] of { byte, chan }; ${each("chan r# = [1] of { byte };")} run S(ask); ${each("run C(#, ask, r#)", "; ")} }`, "3"],
  "an active process and one from run": [`bit g; active proctype P() { do :: g = !g :: assert(g < 2) od } init { run P() }`, "2"],
  "options for every id, in one step": [active(`atomic { if ${each(":: a[#] -> a[#] = 0")} fi }`), "3"],
  "and in several": [active(`if ${each(":: a[#] -> b[#] = 1")} fi`), "3"],
  "options that begin alike": [active(`atomic { if ${each(":: g == 0 -> skip; b[#] = 1")} fi }`), "3"],
  "a sum and a disjunction in any order": [active("a[2] + a[0] + a[1] > 1 && (b[1] || b[0] || b[2]) -> g = 1"), "3"],
  "a chain of equalities": [active("a[0] == a[1] && a[1] == a[2] -> g = 1 :: b[2] != b[0] || b[0] != b[1] -> g = 0"), "3"],
  "a test of the others": [active(`${each("(ID == # || !a[#])", " && ")} -> g = 1`), "3"],
  "a loop with a row for each pass": [active(forAll("b[i] = a[i]")), "3"],
  "a loop that counts": [active(`d_step { l = 0; for (i : 0 .. 2) { l = l + a[i] }; g = l > 1 }`), "3"],
  "a loop that opens its atomic": [active("i = 0; atomic { do :: i < 3 -> b[i] = a[i]; i++ :: i >= 3 -> break od }"), "3"],
  "a loop that sends where there is room": [active(`${forAll("if :: nfull(c[i]) -> c[i]!ID :: true fi")} :: c[ID]?_`, BOXES), "3"],
  "a loop that looks for any id": [active("atomic { g = 0; for (i : 0 .. 2) { if :: a[i] -> g = 1; break :: else fi } }"), "3"],
  "or whose counter tells if it found one": [active(`atomic { ${SEARCH}; if :: i == 3 -> g = 1 :: i < 3 -> g = 0 fi }`), "3"],
  "a loop written out": [active(`atomic { l = 0; ${each("b[#] = a[#]; l = l + b[#]", "; ")}; g = l > 1 }`), "3"],
  "an atomic that would never end": [active("g > 1; atomic { do :: g = 1 - g; assert(g < 2) od }"), "3"],
  "a loop through a local array, in several steps": [withLocalArray(active(LOCAL_SUM)), "3"],
  "a select in several steps": [active("p = 0; do :: p < 2 -> p++ :: break od; b[p] = 1; g = b[ID]"), "3"],
  "a search that goes round from any id": [active(`atomic { a[0] || a[1] || a[2] -> select (p : 0 .. 2); ${ROUND} }`), "3"],
  "processes that end, and are waited for": [started(`${ALL_AT_ONCE}; _nr_pr == 1; assert(g)`, ENDING), "3"],
  "and leave nothing behind": [started(`${ALL_AT_ONCE}; _nr_pr == 1; assert(g)`, "g = 1 - g; g = 1 - g; g = 1 - g; g = 1 - g"), "3"],
  "a start-up in several steps": [started("for (k : 0 .. 2) { a[k] = 1; run P(k) }"), "3"],
  "even if pids are reused": [started(`${ONE_BY_ONE}; _nr_pr == 1`, ENDING), "3"],
  "or the property counts steps": [`${started(ONE_BY_ONE)} ltl p { [] (g -> X g) }`, "3"],
  "and the start-up writes as it goes": [`${started("for (k : 0 .. 2) { a[k] = 1; run P(k) }", "do :: a[ID] = 0 od")} ltl p { [] (a[0] + a[1] + a[2] < 4 -> X !g) }`, "3"],
  "a property of all": [`${active("skip")} ltl p { [] <> (${each("a[#]", " || ")}) }`, "3"],
  "a property of each": [`${active("skip")} ltl p { ${each("[] (a[#] -> <> !a[#])", " && ")} }`, "3"],
  "a property of one": [`${active("skip")} ltl p { [] <> a[1] }`, "2"],
  "one process that is special": [active("ID == 0 -> g = 1"), "2"],
};

// biome-ignore format: a row per rule
const REFUSED = {
  "a ring": [active("b[(ID + 1) % 3] = a[ID]; a[(ID + 1) % 3] = 0"), "tells P[0] from P[1]"],
  "an id in a sum": [active("o = ID :: g = o % 2"), "uses an id as a number"],
  "a sum as an id": [active("o = g + g :: o = ID"), "uses an id as a number" ],
  "ids in order": [active("o = ID :: p = o; o = ID; p < o -> g = 1"), "uses an id as a number"],
  "an id that is truncated": [active("o = ID :: t = o; g = t == ID", "bit t;"), "tells|number"],
  "a value that is truncated to an id": [active("w = ID :: w = 256 + 1 :: o = w", "short w = 9;"), "uses an id as a number"],
  "a sorted send": [active("q!!ID :: q?o", "chan q = [2] of { byte };"), "uses an id as a number"],
  "a list of first values": [active("skip; bit s[3] = { 0, 1, 1 }; g = s[ID]"), "uses an id as a number"],
  "a first value that is read, with an option for each id": [unevenly(active(`o = ID :: if ${each(":: o == # -> b[#] = 1")} fi`)), "`o` starts with", "2"],
  "or with a premise for each": [`${unevenly(active("o = ID"))} ltl p { ${each("[] (o == # -> <> g)", " && ")} }`, "`o` starts with", "2"],
  "or with a search": [unevenly(active(`o = ID :: atomic { ${SEARCH} }`)), "`o` starts with", "2"],
  "or with processes that end": [unevenly(started(ALL_AT_ONCE, `${ENDING}; o = ID`)), "`o` starts with", "2"],
  "or that may never move": [unevenly(active("o = ID")).replace("end: do", "o == _pid; end: do"), "`o` starts with", "2"],
  "or if the ranges leave out the other ids": [unevenly(active("o != 9 -> t[o] = 1; g = t[ID] :: o = 9", "bit t[3];")), "`o` starts with", "2"],
  "or only the one whose exchange with the first keeps the start": [`byte o = 2; bit t[4]; proctype P(byte id) { end: do :: o = 0 :: t[o] = 1 :: assert(t[id] < 2) od } init { atomic { run P(1); run P(2); run P(3) } }`, "`o` starts with", "2"],
  "or if only the start-up writes it": [started(`o = 2; ${ALL_AT_ONCE}`), "`o` starts with", "2"],
  "a first value that would be renamed to one outside its type": [active("t = 1; o = t + 2 :: o = ID :: b[ID] = o == ID", "bit t;"), "`t` is not declared alike", "2"],
  "a table that differs by id": [active("g = t[ID]", "bit t[3] = { 0, 1, 1 };"), "`t` starts with", "2"],
  "an array with no row for one id": [active("s[ID] = 1; g = s[ID]", "bit s[2];"), "`s` is not declared alike", "2"],
  "copies of different types": [copies("end: do :: xID++; assert(xID < 300) od", (id) => `${id ? "bit" : "byte"} x${id};`), "not declared alike", "2"],
  "channels of different sizes": [copies("end: do :: cID!1 :: cID?1 od", (id) => `chan c${id} = [${id ? 1 : 2}] of { bit };`), "not declared alike", "2"],
  "copies with different locals": [copies("bit l; end: do :: l++; assert(l < 300) od").replace("bit l", "byte l"), "has other locals", "2"],
  "an option that is missing": [active("if :: a[0] -> g = 1 :: a[1] -> g = 1 fi"), "tells", "2"],
  "options in a d_step": [active(`d_step { if ${each(":: a[#] -> a[#] = 0")} fi }`), "tells"],
  "options on both sides of an else": [active("if :: a[0] :: if :: a[1] :: a[2] :: else -> g = 1 fi fi").replace(":: a[0] :: if", ":: if").replace("fi fi", "fi :: a[0] fi"), "tells", "2"],
  "a label on one option": [active("if :: a[0] -> end0: b[0] :: a[1] -> b[1] :: a[2] -> b[2] fi"), "tells", "2"],
  "a test that guards against a failure": [active(`o = ID :: ${each("(a[#] || b[o])", " && ")} -> g = 1`), "tells"],
  "one option that is atomic": [active("if :: atomic { a[0]; g = 1 } :: a[1]; g = 1 :: a[2]; g = 1 fi"), "tells", "2"],
  "an option that outranks another": [active("{ a[0] } unless { a[1] }; g = 1"), "tells"],
  "options that go on differently": [active("if :: a[0] -> goto x :: a[1] -> goto x :: a[2] -> goto y fi; x: g = 1; y: g = 0"), "tells", "2"],
  "a premise about one id": [`${active("skip")} ltl p { [] (a[0] -> <> true) && [] <> g }`, "the property tells", "2"],
  "a local of a process that is not there": [active("q = ID; o = P[7]:q").replace("byte i,", "byte q = 9, i,"), "tells", "2"],
  "a pid that no process has": [active("g = P[ID + 7]@end"), "tells"],
  "one of the copies, by a pid that varies": [copies("end: do :: o = ID :: g = P0[o]@end :: assert(g < 2) od"), "tells", "2"],
  "a counter that is left at an id": [`bit a[4]; byte o = 9; active [4] proctype P() { byte i; do :: atomic { for (i : 0 .. 1) { a[i] = 0 }; o = i } :: a[_pid] = o == _pid :: assert(a[_pid] < 2) od }`, "number", "2"],
  "a loop that may skip a failure": [active(`o = ID :: d_step { l = 0; for (i : 0 .. 2) { l = l || a[i] && b[o] }; g = l }`), "depends on the order"],
  "a loop with two first values": [active("atomic { if :: i = 0 :: i = 1 fi; do :: i < 3 -> a[i] = 0; i++ :: else -> break od }"), "not constant"],
  "a loop that chooses in a d_step": [active("d_step { p = 0; do :: p < 2 -> p++ :: break od }; b[p] = 1"), "may leave"],
  "a removal that provided holds up": [started(ALL_AT_ONCE, ENDING).replace("P(byte id)", "P(byte id) provided (g < 2)"), "since `P` can end"],
  "a label on the end": [started(ALL_AT_ONCE, `${ENDING}; do :: accept: break od`), "since `P` can end"],
  "a pid that is kept and may be reused": [started("o = run P(0); o = run P(1); o = run P(2)", "a[ID] = 1; assert(a[ID])").replaceAll("o = run", "k = run").replace("run P(2)", "run P(2); assert(k)"), "may reuse the pid"],
  "a chain of inequalities": [active("a[0] != a[1] && a[1] != a[2] -> g = 1"), "tells", "2"],
  "a loop in several steps": [active("for (i : 0 .. 2) { a[i] = 0 }"), "not within one `atomic`"],
  "or through a local array that the property reads": [`${withLocalArray(active(LOCAL_SUM))} ltl p { [] (${each("P[#]:l", " + ")} < 9) }`, "not within one `atomic`"],
  "or that has a choice in each pass": [withLocalArray(active("for (i : 0 .. 2) { if :: s[i] = 1 :: skip fi }; g = s[ID]")), "not within one `atomic`"],
  "or a loop of its own": [withLocalArray(active("for (i : 0 .. 2) { do :: s[i] -> skip :: else -> break od }; s[ID] = 1")), "not within one `atomic`"],
  "a channel for each pair, one of which is kept": [active("o = ID :: o != 9 -> v = n[ID].to[o]; end1: v!1", `${LINKS} chan v;`), "number|starts with"],
  "or whose number is compared, beside a send that opens a loop": [active("o = ID :: do :: n[ID].to[ID]!1 :: g -> break od :: o != 9 -> g = n[ID].to[o] == 2", LINKS), "number|starts with|tells"],
  "or named by its number": [active("o = ID :: o != 9 -> end1: n[ID].to[o]!1 :: v = 2; v?1", `${LINKS} chan v;`), "number|starts with|tells"],
  "a loop of sends, in a model that singles out an id": [active(`${forAll("c[i]!ID")} :: c[ID]?_ :: a[0] = 1`, BOXES), "tells", "2"],
  "a loop that misses an id": [active("atomic { for (i : 1 .. 2) { a[i] = 0 } }"), "tells", "2"],
  "a loop that ends at an id": [active("atomic { for (i : 0 .. 1) { a[i] = 0 }; b[i] = 1 }"), "uses an id as a number", "2"],
  "a loop whose last pass wins": [active(forAll("g = a[i]")), "depends on the order"],
  "a loop that reads another's row": [active(forAll("a[i] = !a[ID]")), "depends on the order"],
  "a loop that reads its own sum": [active(`d_step { l = 0; for (i : 0 .. 2) { l = l + a[i]; b[i] = l } }`), "depends on the order"],
  "or adds to its sum what depends on that": [active("d_step { l = 0; for (i : 0 .. 2) { l = l + (a[i] + b[i] > l) }; g = l > 1 }"), "depends on the order"],
  "a loop that stores two constants": [active(forAll("if :: a[i] -> g = 1 :: else -> g = 0 fi")), "depends on the order"],
  "a loop that sends on one channel": [active(`${forAll("if :: q!i :: else fi")} :: q?o`, "chan q = [2] of { byte };"), "depends on the order"],
  "a loop that may wait": [active(forAll("a[i] -> b[i] = 1")), "may wait"],
  "also at its head": [active("atomic { i = 0; do :: i < 3 && a[i] -> i++ :: i == 3 -> break od }"), "may wait"],
  "a loop that takes the first id": [active("atomic { for (i : 0 .. 2) { if :: a[i] -> b[i] = 1; break :: else fi } }"), "may leave"],
  "or acts on those before it": [active("atomic { for (i : 0 .. 2) { if :: a[i] -> break :: else -> b[i] = 1 fi } }"), "may leave"],
  "or whose counter tells which it found": [active(`atomic { ${SEARCH}; g = i < 2 }`), "may leave"],
  "or is kept for a later step": [active(`atomic { ${SEARCH} }; g = i < 3`), "may leave"],
  "or has two ways out": [active("atomic { for (i : 0 .. 2) { if :: a[i] -> g = 1; break :: b[i] -> g = 0; break :: else fi } }"), "may leave"],
  "a loop from a value that varies": [active("atomic { i = g; do :: i < 3 -> a[i] = 0; i++ :: else -> break od }"), "not constant"],
  "a loop written out in several steps": [active(each("a[#] = 0", "; ")), "tells"],
  "or whose statements depend on each other": [active(`atomic { ${each("b[#] = g; g = a[#]", "; ")} }`), "tells"],
  "a select in a d_step": [active("d_step { select (p : 0 .. 2) }; b[p] = 1"), "tells"],
  "a select that rests at a first value of its own": ["bit a[4]; proctype P(byte lo, hi) { byte i; do :: select (i : lo .. hi); a[i] = !a[i]; assert(i == lo || i == hi); assert(a[i] < 2) od } init { atomic { run P(0, 1); run P(2, 3) } }", "tells"],
  "a select whose steps are counted": [`${active("p = 0; do :: p < 2 -> p++ :: break od; b[p] = 1; g = b[ID]")} ltl p { [] (g -> X g) }`, "not within one"],
  "a search that goes round from one id": [active(`atomic { a[0] || a[1] || a[2] -> p = ID; ${ROUND} }`), "uses an id as a number"],
  "or in several steps": [active(`a[0] || a[1] || a[2] -> select (p : 0 .. 2); ${ROUND}`), "uses an id as a number"],
  "a count of the processes": [started(`${ALL_AT_ONCE}; _nr_pr == 2`, ENDING), "order in which processes are removed", "2"],
  "a channel that goes with its process": [started(ALL_AT_ONCE, `chan r = [1] of { bit }; r!1; ${ENDING}`), "since `P` can end"],
  "a local that is read from outside": [`${started(ALL_AT_ONCE, `bit l; l = 1; ${ENDING}`)} ltl p { [] (P[1]:l + P[2]:l + P[3]:l < 3) }`, "removed"],
  "removals that are counted": [`${started(ALL_AT_ONCE, ENDING)} ltl p { [] (g -> X g) }`, "can count the steps"],
  "a label of one id": [`${active("if :: a[0] -> here: !a[0] :: a[1] -> !a[1] :: a[2] -> !a[2] fi")} ltl p { [] !(${each("P[#]@here", " || ")}) }`, "tells", "2"],
  "a start-up that the first processes can see": [started("run P(0); g = 1; run P(1); run P(2)"), "before the rest exist"],
  "or count": [started(ONE_BY_ONE, looping("g = _nr_pr == 2")), "before the rest exist"],
  "or try to talk to": [started(ONE_BY_ONE, looping("r?1 :: if :: r!1 :: else -> g = 1 fi"), "chan r = [0] of { bit };"), "before the rest exist"],
  "or that a monitor can see": [started(`a[0] = 1; a[1] = 1; a[2] = 1; ${ALL_AT_ONCE}`, undefined, "active proctype M() { end: do :: g = a[0] + a[1] + a[2] == 1 od }"), "sets up ids"],
  "an active process that sees what the others cannot": [`bit g, h; active proctype P() { h = g; do :: assert(h < 2) od } init { atomic { g = 1; run P() } }`, "`P` is active"],
  "a pid that may be reused": [started(ONE_BY_ONE, `o = _pid; ${ENDING}`), "may reuse the pid"],
  "or a count that sees it": [started(`${ONE_BY_ONE}; _nr_pr == 3`, ENDING), "may reuse the pid"],
  "or a property that sees the start-up": [`${started(`run P(0); b[1] = 1; run P(1); b[0] = 1; b[2] = 1; run P(2)`, "a[ID] = 1")} ltl p { <> b[1] }`, "may reuse the pid"],
  "a fairness constraint for one id": [`${active("skip")} fairness { a[0] } ltl p { <> g }`, "the property tells", "2"],
  "a provided clause for one id": [active("skip").replace("P()", "P() provided (_pid > 0 || g)"), "`provided` tells", "2"],
};

const nameOf = (text) => (text.includes("ltl p") ? "p" : "safety");

function analysed(text) {
  const { reductions, asymmetry } = reducedCheck(text, nameOf(text));
  const groups = reductions.symmetry?.groups.map(({ size, roles }) => (roles.length > 1 ? `${size}x${roles.length}` : size));
  return { groups: groups?.join(" "), reason: asymmetry && `${asymmetry.place?.subject ?? ""} ${asymmetry.reason}` };
}

test.each(Object.entries(ACCEPTED))("accepts %s", (_, [text, groups]) => {
  expect(analysed(text)).toMatchObject({ groups });
  if (LONG || / X |_nr_pr == 1; assert/.test(text)) expect(commutationFaults(text, nameOf(text))).toEqual([]);
});

test.each(Object.entries(REFUSED))("refuses %s", (_, [text, reason, groups]) => {
  expect(analysed(text)).toEqual({ groups, reason: expect.stringMatching(reason.replace(/[[\]]/g, "\\$&")) });
  if (LONG) expect(commutationFaults(text, nameOf(text))).toEqual([]);
});

// biome-ignore format: a row per rule
test.each([
  ["a location for two ids", active(`if ${["01", "02", "10", "12", "20", "21"].map(([x, y]) => `:: a[${x}] && !b[${y}] -> b[${y}] = 1`).join(" ")} fi`)],
  ["processes that end, in opposite orders", started("atomic { run P(0); run P(1); run Q(1); run Q(0) }", ENDING, "proctype Q(byte n) { a[n] = 0 }")],
])("has no way to sort %s", (_, text) => {
  expect(analysed(text).groups).toBe(undefined);
});

test("a step is sticky, and is merged, only together with its images", () => {
  const symmetry = { transitions: [[0, 1].map((proctype) => [proctype, 0, 0])] };
  const { proctypes } = withStickyImages({ proctypes: [{ moves: [[{ step: {} }]] }, { moves: [[{}]] }] }, symmetry);
  expect(proctypes[0].moves[0][0].step).toBe(undefined);
  const merging = (...flags) => ({
    proctypes: flags.map((keepsControl) => ({ locations: [{ transitions: [{ keepsControl }] }] })),
  });
  expect([mergesAlike(merging(true, true), symmetry), mergesAlike(merging(true, false), symmetry)]).toEqual([true, false]);
});

const source = (text) => ({ path: "m.pml", text });
async function checked(text, options = {}, engine = "stepper") {
  const tuning = { ...ENGINES[engine], trialWork: 0, plainTrailStates: 0 };
  const all = { threads: 1, memoryBytes: 2 ** 26, engine: "explicit", checks: [nameOf(text)], tuning, ...options };
  return (await verify(source(text), all)).checks[0];
}
const unreachedIn = ({ unreached }) => unreached.map(({ span }) => span.start);

const SPINNING = "bit g, h; proctype P() { do :: g = !g od }";

// biome-ignore format: a row per rule
test.each([
  ["a property counts the processes", "p", `${SPINNING} init { run P(); run P() } ltl p { [] (_nr_pr != 2) }`],
  ["or reads what the start-up writes", "p", `${SPINNING} init { run P(); h = 1; h = 0; run P() } ltl p { [] !h }`],
  ["or what it sends", "p", `${SPINNING} chan c = [2] of { bit }; init { byte k; for (k : 0 .. 1) { if :: k == 0 -> c!1; c!1 :: else fi; run P() } } ltl p { [] (len(c) != 1) }`],
  ["a process starts at a label", "progress", `${SPINNING} proctype Q() { progress: false } init { run P(); run P(); run Q() }`],
  ["the starter passes one", "acceptance", `${SPINNING} init { run P(); accept: run P() }`],
  ["a channel is named by its number", "safety", "proctype P() { chan v; v = 1; end: do :: v!1 od } proctype Q() { chan c = [2] of { bit }; end: do :: false od } init { run P(); run P(); run Q() }"],
  ["the starter goes on to listen", "safety", "chan c = [0] of { bit }; proctype P() { do :: c!1 :: else -> assert(false) od } init { run P(); run P(); do :: c?_ od }"],
  ["or to write, within its last step", "safety", "bit g; proctype P() { do :: assert(g) od } init { run P(); atomic { run P(); g = 1 } }"],
  ["or to a label", "progress", `${SPINNING} init { run P(); atomic { run P(); skip }; progress: false }`],
  ["a select passes a label", "acceptance", "active [2] proctype P() { byte p; do :: p = 0; do :: p < 1 -> accept: p++ :: break od od }"],
])("steps stay apart if %s", async (_, name, text) => {
  expect((await checked(text, { checks: [name] })).result).toBe("violated");
});

// Which of the two orders is stored depends on the values, so both are tried.
// biome-ignore format: a row per rule
describe.each([[1, 2], [2, 1]])("a failure in only one order of the ids is found, with %i before %i,", (first, second) => {
  const watched = (body) => `byte a[2], n; active [2] proctype P() { atomic { a[_pid] = (n == 0 -> ${first} : ${second}); n++ }; end: false }
    active proctype W() { byte i; ${body} }`;

  test.each([
    ["if a search blocks in a d_step", watched(`d_step { for (i : 0 .. 1) { if :: a[i] == ${first} -> break :: a[i] == 0 fi }; skip }`)],
    ["also at its head", watched(`d_step { i = 0; do :: i < 2 && a[i] == 0 -> i++ :: i < 2 && a[i] == ${first} -> break :: i == 2 -> break od; skip }`)],
    ["if a loop opens a d_step", watched(`n == 2; i = 0; end: d_step { do :: i < 2 && a[i] == ${first} -> i++ :: i == 2 -> break od; skip }`)],
    ["if one id has its guard too late", `bit b[2]; byte n; active [2] proctype P() { byte o; atomic { o = (n + 1 == ${first} -> 0 : 5); n++ }; n == 2;
      (o == 0 && b[o]) || n == 2; do :: _pid == 0 && o < 2 && b[o] :: _pid == 1 && b[o] && o < 2 :: b[0] = 0 od }`],
  ])("%s", async (_, text) => {
    const { result, reductions } = await checked(text);
    expect([result, reductions.used.includes("symmetry"), reductions.withheld]).toEqual(["violated", false, undefined]);
  });
});

test.each([0, 1])("a loop that opens an atomic is told from one after a skip, which P[%i] has", async (pid) => {
  const loop = "do :: i < 2 && g -> i++ :: i == 2 -> break od";
  const { result } = await checked(`bit g, t; active [2] proctype P() { byte i; end: atomic { !t -> t = 1 };
    if :: _pid != ${pid} -> end0: atomic { ${loop} } :: _pid == ${pid} -> end1: atomic { skip; ${loop} } fi; g = 1; end2: false }`);
  expect(result).toBe("violated");
});

test.each(["byte", "hidden byte"])(
  "an id that the start-up leaves in a global %s counts, though no state stores it",
  async (type) => {
    const { result } = await checked(`${type} g; byte o, n, t[4]; proctype W() { n == 3; assert(t[o] == 0) }
    proctype P(byte id) { byte k; atomic { k = (o == id -> 1 : 2); n++ }; t[id] = k; t[id] = 0; end: false }
    init { atomic { g = 1; run W(); run P(1); run P(2); run P(3); o = g } }`);
    expect(result).toBe("violated");
  },
);

test.each([1, 4])("a trace may watch a channel for a pair of ids by its number, %i", async (number) => {
  const { result } = await checked(`typedef L { chan to[2] = [1] of { bit } }; L n[2]; chan v = ${number}; bit t, g;
    active [2] proctype P() { end: atomic { !t -> t = 1 }; g; n[_pid].to[_pid]!1; end1: false }
    active proctype W() { t; g = 1 } trace { end: do :: v!0 od }`);
  expect(result).toBe("violated");
});

test("a value that the start-up only prints may still fail", async () => {
  const text = `byte g; bit a[1]; proctype P() { do :: g = 1 - g od } init { run P(); printf("%d", a[g]); run P() }`;
  for (const everyState of [false, true]) expect((await checked(text, { everyState })).result).toBe("violated");
});

test("a statement that only the active copy can reach stays unreached in the other", async () => {
  const body = "if :: _nr_pr == 2 -> h = 1 :: else fi; do :: h = 0 :: h == 2 od";
  const text = `bit h; active proctype P() { ${body} } proctype Q() { ${body} } init { run Q() }`;
  expect(unreachedIn(await checked(text))).toEqual(unreachedIn(await checked(text, { reduce: false })));
});

test("nothing is permuted during a start-up that ends unevenly", () => {
  const text = `${started("a[1] = 1; run P(0); run P(1); run P(2)")} ltl p { [] (g -> X g) }`;
  expect(reducedCheck(text, "p").reductions.symmetry).toMatchObject({ groups: [{ size: 3 }], starter: { sortsEarly: false } });
});

test("processes that end are not permuted along with the members that name them", async () => {
  const watchers = [0, 1].map((id) => `active proctype P${id}() { end: Q${id}@L; n++; end1: false }`).join(" ");
  const { result, reductions } = await checked(`byte n; ${watchers} ltl p { [] (n < 6) }
    active proctype Q0() { L: if :: n++ :: n == 9 fi; n++ } active proctype Q1() { L: if :: n == 9 :: n++ fi; n++ }`);
  expect([result, reductions.used.includes("symmetry")]).toEqual(["violated", false]);
});

test("the report of a large search gives the line that breaks the symmetry", async () => {
  const check = await checked("bit a[3];\nactive [3] proctype P() {\n  a[_pid] = 1;\n  assert(a[_pid] || a[(_pid + 1) % 3])\n}");
  expect(reductionLines(check)).toHaveLength(1);
  const large = { ...check, statistics: { ...check.statistics, states: 10_000 } };
  expect(reductionLines(large).at(-1)).toBe("no symmetry: m.pml:4: `assert(a[_pid] || a[(_pid + 1) % 3])` tells P[0] from P[1]");
});

test.each(["stepper", "kernel"])("a queue of ids is stored once whatever its order, on the %s", async (engine) => {
  const text = `byte tail, next[6]; active [5] proctype P() { atomic { next[_pid + 1] = tail; tail = _pid + 1 }; end: next[_pid + 1] == 9 }`;
  expect((await checked(text, {}, engine)).statistics.states).toBe(6);
});

test.each(["stepper", "kernel", "shared"])(
  "messages between pairs are stored once whoever the pairs are, on the %s",
  async (engine) => {
    const send = "select (p : 0 .. 2); assert(len(n[p].to[_pid]) < 2); n[_pid].to[p]!1";
    const text = `${LINKS} active [3] proctype P() { byte p; atomic { ${send} }; end: false }`;
    // There are 16 partial functions on three points, up to renaming.
    expect((await checked(text, {}, engine)).statistics.states).toBe(16);
  },
);

test("pairs that look alike are stored once", async () => {
  const text = `byte o = 9, m[6] = 9; active [6] proctype P() { atomic { if :: o == 9 -> o = _pid :: else -> m[o] = _pid; m[_pid] = o; o = 9 fi }; end: m[_pid] == 8 }`;
  expect((await checked(text)).statistics.states).toBe(7);
});

describe("what the search must find out", () => {
  const broadcast = (sends) =>
    `chan c[3] = [2] of { bit }; byte n; active [3] proctype P() { byte i; end: do :: atomic { n < ${sends} -> n++; for (i : 0 .. 2) { c[i]!1 } } :: c[_pid]?1 od }`;

  test.each([
    [2, true],
    [3, false],
  ])("a loop of sends is symmetric as long as it never waits: %i", async (sends, isSymmetric) => {
    const [check, whole] = [await checked(broadcast(sends)), await checked(broadcast(sends), { reduce: false })];
    expect([check.result, check.reductions.used.includes("symmetry")]).toEqual([whole.result, isSymmetric]);
    expect(check.reductions.used.includes("dead variables")).toBe(true);
  });

  test.each([
    ["false", false],
    ["true", true],
  ])(
    "a process that can only be removed during the start-up gets to its end, if the last one waits for %s",
    async (guard, isSymmetric) => {
      const text = `bit g; proctype P() { g = !g; assert(g < 2) } proctype Q() { end: ${guard} } init { run P(); run P(); run Q() }`;
      const [check, whole] = [await checked(text), await checked(text, { reduce: false })];
      expect([unreachedIn(check), check.reductions.used.includes("symmetry")]).toEqual([unreachedIn(whole), isSymmetric]);
    },
  );

  test.each([0, 1])("a loop that stops early leaves the same statements unreached: %i", async (value) => {
    const text = `bit a[2] = ${1 - value}, g; active [2] proctype P() { byte i;
      end: atomic { !g -> g = 1; a[_pid] = ${value} }; atomic { g; for (i : 0 .. 1) { if :: a[i] == ${value} -> break :: else -> skip fi } }; end1: false }`;
    for (const own of [text, text.replace(`a[i] == ${value}`, `a[i] != ${value}`)])
      expect(unreachedIn(await checked(own))).toEqual(unreachedIn(await checked(own, { reduce: false })));
  });
});

test("nothing is permuted while the start-up still writes to the rows", async () => {
  const { result, reductions } = await checked(`bit a[2], b[2], g; proctype P(byte id) { do :: a[id] = !a[id] od }
    proctype Q() { byte i; atomic { for (i : 0 .. 1) { g = g || !b[i] && a[i] } }; g = 0; do :: false od }
    init { run P(0); run P(1); b[0] = 1; b[1] = 1; run Q() } ltl p { [] (g -> X g) }`);
  expect([result, reductions.used.includes("symmetry")]).toEqual(["holds", true]);
});

test("nor while it reads an id", async () => {
  const text = `byte t, o = 9; bit a[2], g; proctype P(byte id) { do :: a[id] = !a[id] :: o = id od }
    proctype Q() { do :: o != 9 -> t = o; a[t] = 0; assert(a[t] < 2) od } proctype R(byte x) { g = x; do :: false od }
    init { run P(0); run P(1); run R(t); run Q() } ltl p { [] (!g || _nr_pr == 9) }`;
  const { result, reductions } = await checked(text);
  expect([result, reductions.used.includes("symmetry")]).toEqual(["holds", true]);
});

test("a member keeps its place until it has all its processes, in whichever order it starts them", async () => {
  const text = `byte n; bit a[2]; proctype P(byte i) { n++; a[i] = 1; do :: false od } proctype Q(byte i) { n++; n++; do :: a[i] od }
    init { run P(0); run Q(0); run Q(1); run P(1) } ltl p { [] (X n < 7) }`;
  const { result, reductions } = await checked(text);
  expect([result, reductions.used.includes("symmetry"), commutationFaults(text, "p")]).toEqual(["holds", true, []]);
});

test("a premise counts as true if its image is", async () => {
  const text = `bit a[3], g; active [3] proctype P() { end: atomic { !g -> g = 1; a[_pid] = 1 }; end1: false } ltl p { ${each("[] (a[#] -> <> g)", " && ")} }`;
  const { checks, warnings } = await verify(source(text), {
    threads: 1,
    memoryBytes: 2 ** 26,
    engine: "explicit",
    checks: ["p"],
  });
  expect([checks[0].reductions.used.includes("symmetry"), warnings]).toEqual([true, []]);
});

test("an option counts as reached if its image is", async () => {
  const text = `bit a[3], g; active [3] proctype P() { end: atomic { !g -> g = 1; a[_pid] = 1 }; if ${each(":: a[#] -> a[#] = 0")} fi }`;
  const check = await checked(text);
  expect([check.reductions.used.includes("symmetry"), check.unreached]).toEqual([true, []]);
});

// biome-ignore format: a row per rule
test.each([
  ["options", active(`atomic { if ${each(":: a[#] && ID != # -> b[#] = 1")} fi }; assert(b[0] + b[1] + b[2] < 3)`)],
  ["a loop's choices", active(`${forAll("if :: a[i] -> b[i] = 1 :: else fi")}; assert(b[0] + b[1] + b[2] != 2 || a[ID])`)],
  ["removals", started(`${ALL_AT_ONCE}; _nr_pr == 1; assert(g)`, "o = ID; atomic { o == ID || a[o] -> g = o != ID }; a[ID] = 1")],
  ["a channel for each pair", active(`select (p : 0 .. 2); n[ID].to[p]!1; assert(${each("len(n[#].to[p])", " + ")} < 3)`, LINKS)],
  ["an uneven start", unevenly(active("o == ID -> b[ID] = 1; select (p : 0 .. 2); o = p; assert(b[0] + b[1] + b[2] < 3)"))],
  ["a search", active(`atomic { ${SEARCH}; g = i < 3 }; assert(!g || a[ID])`)],
  ["copies in a cycle", `${copies("do :: atomic { o != ID -> o = ID; xID = 1 - xID; g = xID < 2 } od")} ltl p { <> [] !g }`],
  ["a claim that is permuted", `${active("skip")} ltl p { ${each("[] (a[#] -> <> !a[#])", " && ")} }`],
  ["processes that start at their end", "active proctype W() { _nr_pr == 1; assert(false) } active [3] proctype P() { byte x }"],
  ["a deadlock after only a removal", "bit g; active [3] proctype P() { g } active proctype E() { byte x }"],
  ["a cycle after only a removal", "bit g, d; active [3] proctype P() { do :: g = !g :: d -> break od } active proctype E() { byte x } ltl p { <> d }"],
])("a counterexample has the real ids, with %s", async (_, text) => {
  const { trail, reductions } = await checked(text);
  expect(reductions).toMatchObject({ used: expect.arrayContaining(["symmetry"]) });
  expect((await replay(source(text), parseTrail(formatTrail(trail)))).checks[0].result).toBe("violated");
});

// A loop over the ids makes the real run look for each step. With one of the two values, the first step changes the members' places.
describe.each([false, true])("a large step has a real counterpart, with fairness %s", (fair) => {
  const system = (value, step) => `bit g, d, a[3] = ${1 - value}; byte n; chan r = [0] of { bit };
    active [3] proctype P() { byte i; do :: atomic { !g -> g = 1; a[_pid] = ${value} } :: ${step} :: n == 1 -> ${forAll("d = d || a[i]")}; assert(d < 2) :: d && a[_pid] od }`;
  const server = "active proctype S() { do :: g; atomic { r?1; do :: g :: break od; n = 1 } od }";

  // biome-ignore format: a row per rule
  test.each([0, 1].flatMap((value) => [
    [`if several processes can loop in it: ${value}`, `${system(value, "atomic { g; do :: g :: n = 1; break od }")} ltl p { <> (n == 1) }`],
    [`if the paths of several meet in it: ${value}`, `${system(value, "r!1")} ${server} ltl p { [] (n == 0) }`],
  ]))("%s", async (_, text) => {
    const { trail, reductions } = await checked(text, { fair });
    expect(reductions).toMatchObject({ used: expect.arrayContaining(["symmetry"]) });
    expect((await replay(source(text), parseTrail(formatTrail(trail)))).checks[0].result).toBe("violated");
  });
});
