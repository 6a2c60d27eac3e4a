// The expected tables agree with `pan -d` wherever SPIN accepts the body.
import { describe, expect, test } from "vitest";
import { modelOf, table, tableOf } from "./support.js";

describe("steps", () => {
  test("skips a jump that follows a statement or opens the body", () => {
    expect(tableOf("goto a; x = 9; a: x = 1; goto b; b: do :: x = 2; break od")).toEqual(["3: x = 1 >7", "7: x = 2 >10"]);
  });

  test("makes a step of a jump that opens an option or a block", () => {
    expect(tableOf("if :: goto a fi; a: do :: break od; { goto b }; b: x = 1")).toEqual([
      "2: goto a >5",
      "5: break >9",
      "9: goto b >10",
      "10: x = 1 >11",
    ]);
  });

  test("lends nested guards to the outer choice", () => {
    expect(tableOf("if :: do :: x = 1 :: x = 2; break od :: if :: x = 3 fi fi")).toEqual([
      "4: x = 1 >4 | x = 2 >12",
      "10: x = 1 >4 | x = 2 >12 | x = 3 >12",
    ]);
  });

  test("gives a block that opens with a loop its own entry", () => {
    expect(tableOf("{ do :: x = 1 od }")).toEqual(["2: x = 1 >2", "5: x = 1 >2"]);
  });

  test("moves else to the end of its own choice only", () => {
    expect(tableOf("if :: else :: if :: x == 1 fi fi; if :: if :: else :: x == 2 fi :: x == 3 fi")).toEqual([
      "5: x == 1 >12 | else >12",
      "12: x == 2 >14 | else >14 | x == 3 >14",
    ]);
  });

  test("drops a skip after a skip or a print in an option", () => {
    expect(tableOf('if :: skip; skip; x = 1; printf(""); true; x = 2; skip; skip fi')).toEqual([
      "3: x = 1 >4",
      '4: printf("") >6',
      "6: x = 2 >7",
      "7: skip >8",
      "8: skip >11",
      "9: skip >3",
    ]);
  });

  test("keeps skips in a body, a block and a for loop", () => {
    expect(tableOf("skip; skip; { skip; skip; x = 1 }; for (y : 1 .. 2) { skip; skip }")).toEqual([
      "1: skip >2",
      "2: skip >6",
      "4: skip >5",
      "5: x = 1 >7",
      "6: skip >4",
      "7: y = 1 >14",
      "9: skip >10",
      "10: skip >11",
      "11: y++ >14",
      "14: y <= 2 >9 | else >17",
    ]);
  });

  test("makes a step of each late declarator, and none of a leading one", () => {
    expect(tableOf("byte a = 1; xr c; byte b; x = 1; byte d, e = 2")).toEqual([
      "1: x = 1 >2",
      "2: byte d >3",
      "3: byte e = 2 >4",
    ]);
  });

  test("makes one choice of a short select", () => {
    expect(tableOf("select (x : 1 .. 3)")).toEqual(["4: x = 1 >6 | x = 2 >6 | x = 3 >6"]);
  });

  test("counts through a wide select", () => {
    expect(tableOf("select (x : 0 .. 33)")).toEqual(["1: x = 0 >5", "3: x++ >5", "5: x < 33 >3 | break >8"]);
  });

  test("rotates a channel in a for loop", () => {
    expect(tableOf("for (x in c) { y++ }")).toEqual([
      "1: for#1 = 0 >9",
      "3: c?x >4",
      "4: c!x >5",
      "5: y++ >6",
      "6: for#1++ >9",
      "9: for#1 < len(c) >3 | else >12",
    ]);
  });
});

describe("atomic", () => {
  test("keeps control up to the last statement of the outermost atomic", () => {
    expect(tableOf("atomic { x = 1; atomic { x = 2; x = 3 }; x = 4 }; x = 5")).toEqual([
      "3: x = 3 >>5",
      "4: x = 2 >>3",
      "5: x = 4 >7",
      "6: x = 1 >>4",
      "7: x = 5 >8",
    ]);
  });

  test("makes steps of the jumps that lead out", () => {
    expect(tableOf("atomic { x = 1; do :: x = 2; break od }; atomic { x = 3; goto a }; a: x = 4")).toEqual([
      "3: break >>6",
      "4: x = 2 >>3",
      "6: od >10",
      "7: x = 1 >>4",
      "9: goto a >11",
      "10: x = 3 >>9",
      "11: x = 4 >12",
    ]);
  });

  test("makes a step of only the last jump before the last statement", () => {
    expect(tableOf("atomic { if :: if :: x = 1 fi fi; x = 2 }")).toEqual(["5: fi >>6", "6: x = 2 >8", "7: x = 1 >>5"]);
  });

  test("gives up control on a jump to the label on the atomic", () => {
    expect(tableOf("top: atomic { x = 1; goto top }")).toEqual(["2: goto top >3", "3: x = 1 >>2"]);
  });

  test("keeps control on a jump into another atomic", () => {
    expect(tableOf("atomic { x = 1; goto mid }; atomic { x = 2; mid: x = 3; x = 4 }")).toEqual([
      "3: x = 1 >>5",
      "5: x = 3 >>6",
      "6: x = 4 >8",
    ]);
  });

  test("does not skip a jump that passes through ordinary code", () => {
    expect(tableOf("atomic { x = 1; goto a; b: x = 2; x = 3 }; a: goto b")).toEqual([
      "2: goto a >3",
      "3: x = 2 >>4",
      "4: x = 3 >3",
      "5: x = 1 >>2",
    ]);
  });
});

describe("unless", () => {
  test("guards each location of the main sequence, but not the one after it", () => {
    expect(tableOf("{ x = 1; x = 2 } unless { x == 3; x = 4 }; x = 5")).toEqual([
      "1: ^x == 3 >4 | x = 1 >2",
      "2: ^x == 3 >4 | x = 2 >7",
      "4: x = 4 >7",
      "7: x = 5 >8",
    ]);
  });

  test("ranks outer escapes above inner ones", () => {
    expect(tableOf("{ { x = 1 } unless { x == 2; x = 3 } } unless { x == 4 }")).toEqual([
      "1: ^^x == 4 >9 | ^x == 2 >3 | x = 1 >9",
      "3: ^x == 4 >9 | x = 3 >9",
    ]);
  });

  test("follows a goto that opens an escape", () => {
    expect(tableOf("{ x = 1 } unless { goto far }; x = 2; far: x == 3")).toEqual([
      "1: ^x == 3 >7 | x = 1 >5",
      "5: x = 2 >6",
      "6: x == 3 >7",
    ]);
  });

  test("leaves the enclosing loop on a break in an escape", () => {
    expect(tableOf("do :: x = 1; do :: x = 2 od unless { x == 3; break } od; x = 4")).toEqual([
      "5: ^x == 3 >13 | x = 2 >5",
      "10: x = 1 >5",
      "13: x = 4 >14",
    ]);
  });

  test("tests no escape where the branches of a choice join", () => {
    expect(tableOf("{ atomic { if :: x = 1 fi }; x = 2 } unless { x == 3 }")).toEqual([
      "3: fi >5",
      "4: ^x == 3 >9 | x = 1 >>3",
      "5: ^x == 3 >9 | x = 2 >9",
    ]);
  });
});

describe("labels", () => {
  test("marks by prefix", () => {
    expect(tableOf("endless: x = 1; accept2: x = 2; progress_a: x = 3; End: x = 4")).toEqual([
      "1e: x = 1 >2",
      "2a: x = 2 >3",
      "3p: x = 3 >4",
      "4: x = 4 >5",
    ]);
  });

  test("gives a marked jump a step", () => {
    expect(tableOf("x = 1; end: goto a; a: x = 2")).toEqual(["1: x = 1 >3", "3e: goto a >4", "4: x = 2 >5"]);
  });

  test("gives a jump with several labels one step, which the first label names", () => {
    expect(tableOf("x = 1; end: inner: goto a; a: x = 2; goto inner")).toEqual(["1: x = 1 >3", "3e: goto a >4", "4: x = 2 >4"]);
  });

  test("marks the entry of a block that opens with a labelled unless", () => {
    expect(tableOf("{ end: x == 1 unless x == 2 }")).toEqual(["5e: ^x == 2 >6 | x == 1 >6"]);
  });

  test("marks the location after a labelled guard", () => {
    expect(tableOf("do :: end: x == 1; x = 2 :: x = 3 od")).toEqual(["2e: x = 2 >4", "4: x == 1 >2 | x = 3 >4"]);
  });

  test("marks the head of a for loop", () => {
    expect(tableOf("end: for (x : 1 .. 2) { y = 1 }")).toEqual([
      "1: x = 1 >7",
      "3: y = 1 >4",
      "4: x++ >7",
      "7e: x <= 2 >3 | else >10",
    ]);
  });

  test("offers one option after a goto to its guard", () => {
    expect(tableOf("goto only; do :: only: x = 1 :: x = 2 od")).toEqual(["2: x = 1 >4", "4: x = 1 >4 | x = 2 >4"]);
  });

  test("marks the entry of a block that opens with a label", () => {
    expect(tableOf("x = 1; atomic { end: x == 2; x = 3 }")).toEqual(["1: x = 1 >4", "3: x = 3 >5", "4e: x == 2 >>3"]);
  });
});

describe("d_step", () => {
  test("is one transition with a body of its own", () => {
    const [{ locations, statements }] = modelOf(
      "byte x; init { d_step { x == 0; d_step { x = 1 }; do :: else; break :: x < 3; x++ od } }",
    ).proctypes;
    const { action } = locations[0].transitions[0];
    expect(locations).toHaveLength(2);
    expect(action.kind === "d_step" && table(action.body)).toEqual([
      "1: x == 0 >3",
      "3: x = 1 >8",
      "7: x++ >8",
      "8: x < 3 >7 | else >out",
    ]);
    expect(statements.map(({ text }) => text)).toContain("x++");
  });

  test("may follow a loop", () => {
    expect(tableOf("do :: x = 1; break od; d_step { x = 2 }")).toEqual(["3: x = 1 >7", "7: d_step { ... } >8"]);
  });
});

describe("the labels of inlines", () => {
  const inline = "byte x; inline f() { x++; again: x--; if :: x > 0; goto again :: else fi }";

  test("belong to each expansion", () => {
    const lines = table(modelOf(`${inline} init { f(); f() }`).proctypes[0].locations);
    expect(lines.filter((line) => line.includes("else"))).toEqual(["6: x > 0 >2 | else >16", "14: x > 0 >10 | else >17"]);
  });

  test("all answer to a remote reference", () => {
    const [property] = modelOf(`${inline} active proctype p() { f(); f() } ltl { p@again }`).properties;
    expect(property).toMatchObject({ formula: { proposition: { value: { locations: [1, 4] } } } });
  });
});

test("a jump that a remote reference watches becomes a step", () => {
  const body = "x = 1; seen: goto a; a: x = 2";
  expect(tableOf(body)).toEqual(["1: x = 1 >3", "3: x = 2 >4"]);
  expect(tableOf(body, "ltl { <> p@seen }")).toEqual(["1: x = 1 >2", "2: goto a >3", "3: x = 2 >4"]);
});

test("statements in dead code are listed, but their locations are not", () => {
  const [{ locations, statements }] = modelOf("byte x; init { goto a; x = 1; a: x = 2 }").proctypes;
  expect(locations).toHaveLength(2);
  expect(statements.map(({ text }) => text)).toEqual(["x = 1", "x = 2", "}"]);
});

test("a long body does not overflow the stack", () => {
  const jumps = Array.from({ length: 12_000 }, (_, index) => `L${index}: goto L${index + 1};`).join("\n");
  expect(tableOf(`x = 1; ${jumps} L12000: x = 2`)).toHaveLength(2);
}, 60_000);
