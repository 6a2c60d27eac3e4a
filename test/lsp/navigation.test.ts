import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { Editor, PATIENCE } from "./editor.js";

const editor = new Editor(["-DSIZE=4"]);
beforeAll(() => editor.start(), PATIENCE);
afterAll(() => editor.stop(), PATIENCE);

const HEADER = `#define N 2 /* how many workers */
#define BUSY (count > 0)
#define BUMP(v) v = v + N
mtype = { ping, pong };
mtype:side = { left, right };
typedef Point { byte x; byte y }
typedef Box { Point corner[2]; bit x }
// Workers inside.
byte count;
inline swap(a, b) {
  byte held = a;
  a = b; b = held; mine++
}
inline unused(p) { byte spare; again: spare = p.y + count; goto again }
`;

const MODEL = `#include "lib/defs.h"
Box box;
chan line = [SIZE] of { mtype };
mtype:side hand = left;
init { byte mine; run Worker(1); swap(mine, count) }
proctype Worker(byte id) {
  byte mine;
  BUMP(mine);
  box.corner[id].x = box.x;
wait:
  if
  :: BUSY -> line!ping; goto wait
  :: else -> { byte count; count = N }
  fi;
  swap(id, box.corner[0].y)
}
#ifdef N
ltl calm { [] (Worker@wait -> Worker:mine < late) }
#else
ltl other { [] (hand == right) }
#endif
byte late;
`;

describe("in a correct model", () => {
  beforeAll(async () => {
    await editor.project({ "m.pml": MODEL, "lib/defs.h": HEADER });
    await editor.open("lib/defs.h");
    expect(await editor.diagnostics("m.pml")).toEqual([]);
  }, PATIENCE);

  test.each([
    ["a typedef", "m.pml", "‸Box box", ["lib/defs.h:7 Box"]],
    ["a field of a field", "m.pml", "[id].‸x", ["lib/defs.h:6 x"]],
    ["a field with a namesake", "m.pml", "box.x‸;", ["lib/defs.h:7 x"]],
    ["a parameter in an index", "m.pml", "[‸id]", ["m.pml:6 id"]],
    ["an mtype constant", "m.pml", "!‸ping", ["lib/defs.h:4 ping"]],
    ["an mtype", "m.pml", ":‸side", ["lib/defs.h:5 side"]],
    ["a later proctype", "m.pml", "run ‸Worker", ["m.pml:6 Worker"]],
    ["a label", "m.pml", "goto ‸wait", ["m.pml:10 wait"]],
    ["a remote label", "m.pml", "@‸wait", ["m.pml:10 wait"]],
    ["a remote variable", "m.pml", "Worker:‸mine", ["m.pml:7 mine"]],
    ["a global below its formula", "m.pml", "< ‸late", ["m.pml:22 late"]],
    ["a local that hides a global", "m.pml", "‸count = N", ["m.pml:13 count"]],
    ["a macro", "m.pml", "‸BUSY", ["lib/defs.h:2 BUSY"]],
    ["a tested macro", "m.pml", "ifdef ‸N", ["lib/defs.h:1 N"]],
    ["a macro's argument", "m.pml", "BUMP(‸mine", ["m.pml:7 mine"]],
    ["a macro's parameter", "lib/defs.h", "= ‸v +", ["lib/defs.h:3 v"]],
    ["a variable in a macro", "lib/defs.h", "(‸count >", ["lib/defs.h:9 count"]],
    ["an inline", "m.pml", "‸swap(id", ["lib/defs.h:10 swap"]],
    ["an inline's argument", "m.pml", "swap(‸mine", ["m.pml:5 mine"]],
    ["an inline's parameter", "lib/defs.h", "a = ‸b", ["lib/defs.h:10 b"]],
    ["an inline's local", "lib/defs.h", "= ‸held", ["lib/defs.h:11 held"]],
    ["what an inline takes from each caller", "lib/defs.h", "‸mine++", ["m.pml:5 mine", "m.pml:7 mine"]],
    ["a local of an inline that is never called", "lib/defs.h", "‸spare =", ["lib/defs.h:14 spare"]],
    ["a field in an inline that is never called", "lib/defs.h", "p.‸y", ["lib/defs.h:6 y"]],
    ["a name in a skipped branch", "m.pml", "‸hand ==", ["m.pml:4 hand"]],
    ["an included file", "m.pml", "lib/‸defs", ["lib/defs.h:1"]],
    ["a macro from -D", "m.pml", "‸SIZE", []],
    ["a keyword", "m.pml", "el‸se ->", []],
  ])("the definition of %s", async (_what, file, cursor, expected) => {
    expect(await editor.definition(file, cursor)).toEqual(expected);
  });

  test("references reach into macros, inlines and other files, and leave out namesakes", async () => {
    const uses = ["lib/defs.h:2 count", "lib/defs.h:14 count", "m.pml:5 count"];
    expect(await editor.references("m.pml", "mine, ‸count", false)).toEqual(uses);
    expect(await editor.references("lib/defs.h", "byte ‸count")).toEqual(uses.toSpliced(1, 0, "lib/defs.h:9 count"));
    expect(await editor.references("m.pml", "= ‸N")).toEqual(["lib/defs.h:1 N", "lib/defs.h:3 N", "m.pml:13 N", "m.pml:17 N"]);
    expect(await editor.references("lib/defs.h", "‸swap", false)).toEqual(["m.pml:5 swap", "m.pml:15 swap"]);
  });

  test.each([
    ["mine, ‸count", "// Workers inside.\nbyte count", "global variable"],
    ["= ‸N", "/* how many workers */\n#define N 2", "macro"],
    ["‸SIZE", "#define SIZE 4", "macro"],
    ["‸line!", "chan line = [4] of { mtype }", "global variable"],
    ["!‸ping", "mtype = { ping, pong }", "mtype constant, with the value 2"],
    ["[‸id]", "byte id", "parameter of `Worker`"],
    ["run ‸Worker", "proctype Worker(byte id)", "proctype"],
    ["‸swap(id", "inline swap(a, b)", "inline"],
  ])("the hover at %s", async (cursor, code, summary) => {
    expect(await editor.hover("m.pml", cursor)).toBe(`\`\`\`promela\n${code}\n\`\`\`\n\n${summary}`);
  });

  test("the outline nests, and holds only what the file itself declares", async () => {
    const names = async (file) =>
      (await editor.outline(file)).map(({ name, children }) => [name, ...children.map((child) => child.name)].join(" "));
    expect(await names("m.pml")).toEqual(["box", "line", "hand", "init mine", "Worker id mine wait count", "calm", "late"]);
    expect((await names("lib/defs.h")).join(", ")).toBe(
      "N, BUSY, BUMP, ping, pong, side, left, right, Point x y, Box corner x, count, swap held, unused spare again",
    );
  });
});

describe("with a mistake", () => {
  test.each([
    ["an unfinished statement", "  BUMP(mine);", "  mine = mine +\n  BUMP(mine);"],
    ["an unfinished declaration", "  byte mine;\n", "  byte mine = ;\n"],
    ["an unfinished header", "Worker(byte id) {", "Worker(byte id) priority {"],
    ["an undeclared name", "Box box;", "Box box; byte a[NOPE];"],
    ["no `fi`", "  fi;", ""],
    ["an empty option", "  fi;", "  ::\n  fi;"],
    ["an open parenthesis", "line!ping", "assert(line"],
    ["a brace too few", "count) }", "count)"],
    ["a brace too many", "  BUMP(mine);", "  BUMP(mine) };"],
    ["an open string", "  BUMP(mine);", '  printf("a\n  BUMP(mine);'],
    ["an open comment", "Box box;", "Box box; /* soon"],
    ["an open macro call", "BUMP(mine);", "BUMP(mine;"],
    ["too few arguments for an inline", "swap(mine, count)", "swap(mine)"],
    ["a missing file", "Box box;", '#include "gone.h"\nBox box;'],
    ["no `#endif`", "#endif", ""],
  ])("%s leaves navigation working", async (_what, old, text) => {
    const broken = MODEL.replace(old, text);
    await editor.project({ "m.pml": broken, "lib/defs.h": HEADER });
    const lineOf = (piece) => broken.slice(0, broken.indexOf(piece)).split("\n").length;
    expect(await editor.diagnostics("m.pml")).toEqual([expect.stringMatching(/^error/)]);
    expect(await editor.definition("m.pml", "BUMP(‸mine")).toEqual([`m.pml:${lineOf("proctype") + 1} mine`]);
    expect(await editor.definition("m.pml", "[id].‸x")).toEqual(["lib/defs.h:6 x"]);
    expect(await editor.definition("m.pml", "goto ‸wait")).toEqual([`m.pml:${lineOf("wait:")} wait`]);
    expect(await editor.definition("m.pml", "run ‸Worker")).toEqual([`m.pml:${lineOf("proctype")} Worker`]);
  });

  test("names in the broken statement itself lead somewhere, even in an inline", async () => {
    await editor.project({ "m.pml": "byte g;\ninline f(p) {\n  byte t;\n  t = p + g +\n}\ninit { f(1); f(2) }" });
    expect(await editor.definition("m.pml", "‸t = p")).toEqual(["m.pml:3 t"]);
    expect(await editor.definition("m.pml", "t = ‸p")).toEqual(["m.pml:2 p"]);
    expect(await editor.definition("m.pml", "+ ‸g")).toEqual(["m.pml:1 g"]);
  });
});

test("each use of a macro leads to the definition then in force", async () => {
  await editor.project({ "m.pml": "#define K 1\nbyte a = K;\n#undef K\n#define K 2\nbyte b = K;" });
  expect(await editor.references("m.pml", "a = ‸K")).toEqual(["m.pml:1 K", "m.pml:2 K", "m.pml:3 K"]);
  expect(await editor.definition("m.pml", "b = ‸K")).toEqual(["m.pml:4 K"]);
});

test("a name made by `##` is defined at the call", async () => {
  await editor.project({ "m.pml": "#define FLAG(n) bit flag_##n\nFLAG(a);\ninit { flag_a = 1 }" });
  expect(await editor.definition("m.pml", "‸flag_a =")).toEqual(["m.pml:2 FLAG(a)"]);
  expect(await editor.definition("m.pml", "‸FLAG(a)")).toEqual(["m.pml:1 FLAG"]);
});

test("a macro can name a parameter of the inline that uses it", async () => {
  await editor.project({ "m.pml": "#define RESET slot = 0\ninline clear(slot) { RESET }\ninit { byte b; clear(b) }" });
  expect(await editor.definition("m.pml", "‸slot = 0")).toEqual(["m.pml:2 slot"]);
});

test("a property does not attract the words that match its name", async () => {
  await editor.project({ "m.pml": "#define UNUSED !safe\nbit safe;\nltl { safe }\nltl safe { [] safe }" });
  expect(await editor.definition("m.pml", "!‸safe")).toEqual(["m.pml:2 safe"]);
  expect(await editor.definition("m.pml", "‸ltl safe")).toEqual([]);
});

test.each([
  ["a correct model", "skip", []],
  ["a broken one", "skip +", [expect.stringMatching(/^error syntax/)]],
])("`ctl` and `fairness` blocks are indexed in %s", async (_what, statement, diagnostics) => {
  const blocks = "ctl back { AG EF (P@top && E [up U !up]) }\nfairness { up }";
  await editor.project({ "m.pml": `bit up;\nactive proctype P() { top: up = !up; ${statement} }\n${blocks}` });
  expect(await editor.diagnostics("m.pml")).toEqual(diagnostics);
  expect((await editor.outline("m.pml")).map(({ name }) => name)).toEqual(["up", "P", "back", "fairness"]);
  expect(await editor.definition("m.pml", "@‸top")).toEqual(["m.pml:2 top"]);
  expect(await editor.references("m.pml", "{ ‸up }", false)).toEqual([2, 2, 3, 3, 4].map((line) => `m.pml:${line} up`));
});

test("references span the models that share a header", async () => {
  const model = '#include "shared.h"\ninit { total++ }';
  await editor.project({ "a.pml": model, "b.pml": model, "shared.h": "byte total" });
  expect(await editor.references("a.pml", "‸total")).toEqual(["a.pml:2 total", "b.pml:2 total", "shared.h:1 total"]);
});

test("the user's text cannot leave its code block in a hover", async () => {
  await editor.project({ "m.pml": "/*\n````\n![x](y) <b> \u001b\n*/\nbyte x;" });
  expect(await editor.hover("m.pml", "byte ‸x")).toBe(
    "`````promela\n/*\n````\n![x](y) <b> \\x1b\n */\nbyte x\n`````\n\nglobal variable",
  );
});

test.each([
  ["LF", "", "\n"],
  ["CRLF and a byte-order mark", "\uFEFF", "\r\n"],
  ["CR", "", "\r"],
])("positions are right with %s, tabs and non-ASCII text", async (_what, mark, end) => {
  await editor.project({
    "m.pml": `${mark}/* é😀 */\tbyte a;${end}#include "ü b.h"${end}init {${end}\tprintf("日本😀"); a = \\${end}b; oops }`,
    "ü b.h": `${mark}/* 😀 */ byte b;${end}`,
  });
  expect(await editor.references("m.pml", "byte ‸a")).toEqual(["m.pml:1 a", "m.pml:4 a"]);
  expect(await editor.references("m.pml", "byte a‸")).toEqual(["m.pml:1 a", "m.pml:4 a"]);
  expect(await editor.definition("m.pml", "‸b; oops")).toEqual(["ü b.h:1 b"]);
  expect(await editor.diagnostics("m.pml")).toEqual(["error undeclared-name m.pml:5 oops"]);
});

test(
  "a quantifier declares its name, and a fair option names a label",
  async () => {
    const text = `byte i, a[2];
active [2] proctype P() { do :: go: a[_pid] = i od }
ltl { forall (i : 1 .. 0) (i > 5 -> [] a[i]) }
fairness { weak P@go }
`;
    await editor.project({ "q.pml": text });
    expect(await editor.diagnostics("q.pml")).toEqual([]);
    expect(await editor.definition("q.pml", "a[‸i]")).toEqual(["q.pml:3 i"]);
    expect(await editor.definition("q.pml", "[] ‸a")).toEqual(["q.pml:1 a"]);
    expect(await editor.definition("q.pml", "@‸go")).toEqual(["q.pml:2 go"]);
    expect(await editor.hover("q.pml", "(‸i > 5")).toContain("bound variable");
  },
  PATIENCE,
);
