// Small models in which rare features meet, on both engines.
import { expect, test } from "vitest";
import { LONG } from "../effort.js";
import { engineDisagreements } from "./compare.js";

const MODELS = {
  "a rendezvous with else, unless, provided and timeout": `
    chan c = [0] of {byte}; byte x;
    active proctype A() { do :: c!1 :: else -> x = (x+1)%3 od }
    active proctype B() provided (x != 1) { do :: { c?1; progress: c?x } unless { c?2 -> x = 2 } od }
    active proctype C() { end: do :: atomic { x == 2 -> c!2; x = 0 } :: timeout -> accept: x = 0 od }
    ltl { []<> (x == 0) }`,
  "a rendezvous with changing priorities": `
    chan c = [0] of {byte}; byte x;
    active proctype A() priority 3 { do :: x < 2 -> c!x :: timeout -> _priority = 1 od }
    active proctype B() priority 2 { do :: atomic { c?x; x++; set_priority(0, 1 + x); x = x % 3 } :: x == 2 -> progress: x = 0 od }
    active proctype C() { do :: d_step { x == 1; set_priority(2, 200) }; accept: _priority = 1; x = 2 od }
    ltl { []<> (x == 0) }`,
  "priorities from run": `
    byte x;
    proctype A() priority 9 { x = 1; x = 2; x = 3 }
    init { run A(); run A() priority 255; assert(x == 3) }
    ltl { <> (x == 3) }`,
  "a priority that is truncated": `
    byte x;
    active proctype A() priority 255 { x == 1; x = 2; set_priority(1, 256 + x) }
    active proctype B() { x = 1; assert(x == 2); x = get_priority(1) }`,
  "enabled, _last and pc_value": `
    byte x, y;
    active proctype A() { do :: enabled(1) -> x = (x+1)%3 :: _last == 1 -> y = pc_value(1) :: timeout -> progress: x = 0 od }
    active proctype B() { do :: x == 1 -> accept: y = 0 :: x == 0 && timeout -> x = 1 od }
    ltl { []<> (timeout || enabled(1)) }
    ltl b { [] (_last == 0 -> <> (_last == 1)) }`,
  "an atomic that can loop": `
    byte x, y;
    active proctype A() { do :: atomic { do :: x = (x+1)%5 :: y = (y+x)%4 :: x == 3 -> break od } od }
    active proctype B() { do :: y == 2 -> progress: y = 0 od }
    ltl { []<> (y == 0) }`,
  "an endless atomic": `
    byte x, y;
    active proctype A() { atomic { y == 1; do :: x = (x+1)%5 od } }
    active proctype B() { y = 1; y = 0 }
    ltl { <> (y == 0) }`,
  "an endless d_step": `
    byte x, y;
    active proctype A() { d_step { y == 1; do :: x = (x+1)%5 od } }
    active proctype B() { y = 1; y = 0 }
    ltl { <> (y == 0) }`,
  "a large atomic": `
    short x, y; byte z;
    active proctype A() { atomic { select(x : 0 .. 40); select(y : 0 .. 40); z = (x + y + z) % 3; x = 0; y = 0 } }
    active proctype B() { z = 1; z = 2 }
    ltl { <>[] (z < 3) }`,
  "two proctypes in one pid's slots": `
    byte a[256]; chan out = [1] of {byte};
    proctype I() { int v = -70000; int w = 90000; v = v + w; out!1 }
    proctype B() { byte i, j; i = 3; j = 4; a[i] = 1; a[j] = a[i] + 1; out!2 }
    init { do :: _nr_pr == 1 -> if :: run I() :: run B() fi; out?_; a[3] = 0; progress: a[4] = 0 od }
    ltl { []<> (a[4] == 0) }`,
  "local channels in recursive processes": `
    proctype W(chan up; byte n) { chan own = [1] of {byte}; byte v; if :: n > 0 -> run W(own, n - 1); own?v :: else fi; up!v + 1 }
    init { chan c = [1] of {byte}; byte r; do :: run W(c, 2); c?r; assert(r == 3); _nr_pr == 1 :: break od }`,
  "a channel of a removed process": `
    chan keep = [1] of {chan};
    proctype W() { chan own = [1] of {byte}; keep!own }
    init { chan d; run W(); keep?d; d!1 }`,
  "a trace with sorted sends and random receives": `
    chan c = [2] of {byte, bit}; byte x;
    active proctype A() { do :: c!!1,0 :: c!!0,1 :: c!2,1 od }
    active proctype B() { do :: c??2,_ :: c?<x,1> -> progress: c?_,_ :: c??[0,1] -> c??0,1 :: c?1,0 od }
    trace { do :: c!1,0 :: c!0,1 :: c!2,1; c?2,1 :: c?_,_ od }`,
  "a notrace on a rendezvous": `
    chan c = [0] of {byte};
    active proctype A() { do :: c!1 :: c!2; c!3 od }
    active proctype B() { do :: c?_ od }
    notrace { do :: c!1 :: c!2; c!3; c!2; c!2 od }`,
  "hidden variables": `
    hidden byte h; hidden byte k = 4; byte x;
    active [2] proctype A() { do :: d_step { h = x; x = (h + 1) % 4 } :: atomic { k = x; if :: x = k / 2 :: skip fi } od }
    ltl { []<> (x != 3) }`,
  "a claim's atomic that can loop": `
    byte x;
    active proctype A() { do :: x = (x+1)%4 od }
    never { do :: true :: atomic { x == 1; do :: x == 1 :: x > 0 -> break od }; accept: x == 2 od }`,
  "a claim's endless atomic beside another option": `
    byte x;
    active proctype A() { do :: x = (x+1)%4 od }
    never { do :: true :: atomic { x == 1; do :: x == 1 od } od }`,
  "a claim's atomic that blocks": `
    byte x;
    active proctype A() { do :: x = (x+1)%4 od }
    never { do :: atomic { x < 9; x == 0; x == 2 } :: else od; }`,
  "a claim's atomic that blocks before its assertion": `
    byte x;
    active proctype A() { do :: x = (x+1)%4 od }
    never { do :: atomic { x == 1; x == 2; assert(x != 2) } :: x != 1 od; }`,
  "a claim's d_step that blocks": `
    byte x;
    active proctype A() { do :: x = (x+1)%4 od }
    never { do :: d_step { x == 3; if :: x > 5 -> assert(false) :: else fi; x == 2 } :: x != 3 od }`,
  "a claim's endless d_step": `
    byte x;
    active proctype A() { do :: x = (x+1)%4 od }
    never { do :: d_step { x == 3; do :: x == 3 od } :: x != 3 od }`,
  "an error in a claim's guard that is never true": `
    byte x; byte a[3];
    active proctype A() { do :: x = (x+1)%4 od }
    never { do :: (a[x] == 0 && false) :: true od }`,
  "an error in a claim's printf": `
    byte x; byte a[3];
    active proctype A() { do :: x = (x+1)%4 od }
    never { do :: true -> printf("%d", 6 / (3 - x)) od }`,
  "a claim's unless that prevents an error": `
    byte x; byte a[3];
    active proctype A() { do :: x = (x+1)%4 od }
    never { { do :: a[x] == 0 od } unless { x == 3 -> do :: true od } }`,
  "np_ in a claim": `
    byte x;
    active proctype A() { do :: x = (x+1)%4 :: x == 2 -> progress: skip od }
    never { do :: true :: np_ -> break od; accept: do :: np_ od }`,
  "timeout in a claim": `
    byte x;
    active proctype A() { x = 1; x == 2 }
    never { do :: timeout -> break :: else od }`,
  "a failure that the claim does not reach": `
    byte x;
    active proctype A() { x = 1; x = 2; assert(false) }
    never { do :: x < 2 od }`,
  "the extremes of int": `
    int x;
    active proctype A() { do :: x = x * 65536 + 32768 :: x = -x :: x = 2147483647 :: x = x >> 8 & 1 od }
    ltl { [] (x != 1073741824) }`,
  "a D_proctype with a choice": `
    byte x;
    active D_proctype A() { do :: x < 3 -> x++ :: x == 2 -> x = 0 od }`,
  "atomics that pass control by rendezvous": `
    chan c = [0] of {byte}; chan d = [0] of {byte}; byte x;
    active proctype A() { do :: atomic { c!x; d?x } od }
    active proctype B() { byte y; do :: atomic { c?y; if :: d!(y+1)%3 :: d!y fi } od }
    active proctype C() { do :: c?2 -> progress: d!0 :: d_step { d?1; x = 2 }; d!2 od }
    ltl { []<> (x == 0) }`,
  "atomics that pass control for ever": `
    chan c = [0] of {byte}; byte x;
    active proctype A() { atomic { do :: c!1 :: c?_ :: x == 1 -> break od } }
    active proctype B() { atomic { do :: c?_ :: c!1 :: x == 1 -> break od } }
    active proctype C() { x = 1 }
    ltl { <> (x == 1) }`,
  "fair options on a rendezvous and on timeout": `
    chan c = [0] of {byte}; byte x;
    active proctype A() { do :: a: c!1 :: b: c!2 :: t: timeout -> x = 0 od }
    active [2] proctype B() { do :: x < 2 -> if :: r: c?1 -> x++ :: s: c?2 fi od }
    fairness { strong B@r; weak A@t }
    ltl { []<> (x == 0) }
    ctl { AG AF (x == 2) }`,
  "a fair option of a process that is removed": `
    byte x;
    proctype P() { if :: a: x = 1 :: b: skip fi }
    init { do :: _nr_pr == 1 -> x = 0; run P() od }
    fairness { strong P@a }
    ltl { []<> (x == 1) }
    ctl { AG AF (x == 1) }`,
  "an error in a constraint": `
    byte x; byte a[2];
    active proctype A() { do :: x = (x+1)%3 od }
    fairness { a[x] == 0 }
    ltl { []<> (x == 1) }
    ctl { AG EF (x == 1) }`,
  "an error in a CTL condition": `
    byte x; byte a[2];
    active proctype A() { do :: x = (x+1)%3 od }
    ctl { AG EF (a[x] == 0) }
    ctl b { AG (x < 2 -> EX (x == 2 || a[x] == 0)) }
    ctl c { EG (x < 5) }
    ltl d { [] (x == 7 -> <> (x == 1)) }`,
  "remote references and premises": `
    byte x;
    active proctype A() { byte l; do :: l = (l+1)%3; here: x = l od }
    ctl { AG EF (A@here && A:l == 2) }
    ctl b { AG (x == 9 -> AF x == 1) }
    ctl c { EF (x == 2) }
    ctl e { AG (x < 3) }
    ltl d { ([]<> (x == 1) -> []<> (x == 2)) -> []<> (x == 0) }`,
  "no move at all": `
    active proctype A() { end: false }
    ctl { AG EX true }
    ltl l { <> false }`,
  "an error in a new process's initialiser": `
    byte x;
    proctype P() { byte q = 1 / x; x = 0 }
    init { x = 1; run P(); run P() }`,
  "nested escapes beside an atomic": `
    byte x;
    active proctype A() { { do :: atomic { x++; x++; x = x % 8 } od } unless { x == 5 -> assert(false) } }
    active proctype B() { { { end: x == 9 } unless { x == 2 -> x = 4 } } unless { x == 2 || x == 6 -> x = 0 } }`,
  "a rendezvous as an escape": `
    chan c = [0] of {byte}; byte x;
    active proctype A() { { do :: x = 1 - x od } unless { c!x } }
    active proctype B() { x == 1; { c?0; x = 7 } unless { c?eval(x) } }
    ltl { [] (x != 7) }`,
  "an error in a receiver's pattern beside else": `
    chan c = [0] of {byte}; byte a[2], i;
    active proctype A() { do :: c!2 :: else -> i = (i + 1) % 3 od }
    active proctype B() { end: c?eval(a[i]) }`,
  "an error in the provided clause of a high priority": `
    byte i, a[2];
    active proctype A() priority 2 provided (a[i] == 0) { end: false }
    active proctype B() { i = 1; i = 2; i = 3 }`,
  "timeout under priorities": `
    byte i;
    active proctype A() priority 2 { do :: timeout -> i = 1 od }
    active proctype B() { do :: timeout -> progress: i = 2 od }
    ltl { [] (i != 2) }`,
};

/** The seeds pick a search without reductions: a plain one, or one that stops and collects garbage all the time. */
const SEEDS = [2, 3];

function questionsFor(text) {
  const cycles = /progress|accept/.test(text) ? [{ checks: ["progress", "acceptance"], fair: true }] : [];
  return [{ count: true }, {}, { fair: true }, { strongFair: true }, ...cycles];
}

const entries = Object.entries(MODELS).filter(([name], index) => LONG || index % 8 === 0 || name.includes("claim's endless"));

test.each(entries)("both engines agree on %s", async (_, text) => {
  for (const seed of LONG ? SEEDS : SEEDS.slice(0, 1)) {
    const covered = new Set();
    expect(await engineDisagreements({ text, questions: LONG ? questionsFor(text) : [{}] }, seed, covered)).toEqual([]);
    expect(covered).toContain("models");
  }
});
