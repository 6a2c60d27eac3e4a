import { describe, expect, test } from "vitest";
import { warningsOf } from "../model/support.js";
import { parse, place, refusal } from "./support.js";

/** The text that a file of these bytes is read as. */
const decoded = (bytes) => Buffer.from(bytes, "latin1").toString("utf8");

describe.each(["\n", "\r\n"])("in Shift-JIS with %j line ends", (end) => {
  const read = (...lines) => parse(decoded(lines.join(end)));

  test.each([
    ["an undecodable byte", "\x94\x5c"],
    ["bytes that happen to decode", "\x83\xc4\x95\x5c"],
    ["an undecodable byte, before blanks", "\x94\x5c \t"],
  ])("a backslash after %s continues no line", (_what, word) => {
    const program = read(`#define A 1 // ${word}`, `#define B ${word}`, `byte a = A; // ${word}`, "byte b");
    expect([program.canonicalText, program.warnings]).toEqual(["byte a = 1 ; byte b", []]);
  });

  test("a real backslash still continues its line", () => {
    expect(read("#define A /* \x94\x5c */ \\", "1", "byte a = A // \x94\x5c\\", "+ 1").canonicalText).toBe("byte a = 1");
  });

  test("a string may end in such a character, but not run on over the line", () => {
    const program = read('init { printf("\x95\x5c"); printf("\x94\x5c", 1); printf("\\"\xe9\\" \x82\xa0\\n") }');
    expect(program.units[0].body.statements).toHaveLength(3);
    expect(() => read('init { printf("\x95\x5c', '") }')).toThrow("never closed");
  });
});

test("in UTF-8, a backslash after any character continues its line", () => {
  expect(parse("byte a // é\\\n= 1").canonicalText).toBe("byte a");
});

test.each([
  ["// C:\\tmp\\\n  skip;", ["continued-comment"]],
  ["// a \\ \r\n  // b \\\r\n  skip;", ["continued-comment"]],
  ["// a \\\n  // b", []],
  ["// a \\\n  /* b */", []],
  ["// a \\\n", []],
  ["/* a \\\n  b */", []],
])("the comment %j draws the warnings %j", (comment, codes) => {
  expect(warningsOf(`init { ${comment}\n skip }`)).toEqual(codes);
});

test.each([
  ["init { printf(“a”) }", '`"`'],
  ['init { printf("a”) }', '`"`'],
  ["byte a = ‘a’", "`'`"],
  ["byte a = 'a’", "`'`"],
  ["byte a = 2 – 1", "`-`"],
  ["byte a = 2 − 1", "`-`"],
  ["byte a；", "`;`"],
  ["init { 1 ≤ 2 }", "`<=`"],
  ["byte\u200B a", "delete it"],
  ["#include “a.h”", '`"`'],
  ["#if 2 — 1\n#endif", "`-`"],
  ["#define SAY(s) printf(s)\ninit { SAY(“a, b”) }", '`"`'],
])("%j suggests %s", (text, plain) => {
  expect(refusal(text).hint).toContain(plain);
});

test.each([
  ["#define A 2 – 1\n#define B A\nbyte a = B", "1:13"],
  ["#define A(x) x – 1\ninline f(v) { v }\ninit { f(A(2)) }", "1:16"],
  ["#define A 2 – 1\n#if A\n#endif", "1:13"],
  ["#define A 0x10\nbyte a = A", "1:11"],
  ["#define A(x) x\nbyte a = A(–1)", "2:12"],
])("the bad text in %j is reported where it is written", (text, where) => {
  expect(place(refusal(text).span)).toBe(`model.pml:${where}`);
});
