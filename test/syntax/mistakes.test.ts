import fc from "fast-check";
import { expect, test } from "vitest";
import { ModelError } from "../../src/text/diagnostic.js";
import { didYouMean } from "../../src/text/suggest.js";
import { LONG } from "../effort.js";
import { parse, refusal } from "./support.js";

// `‸` marks where the message must point.
test.each([
  ["init { ‸if :: x }", "this `if` has no `fi`"],
  ["init {\n if\n :: x ->\n  ‸if\n  :: y\n fi\n}", "this `if` has no `fi`"],
  ["init { ‸do :: x fi }", "this `do` has no `od`"],
  ["proctype p() ‸{ skip\nproctype q() { skip }", "this `{` is never closed"],
  ["init { if :: atomic ‸{ x :: y fi }", "this `{` is never closed"],
  ["init { x = ‸(1 + 2; y }", "this `(` is never closed"],
  ["init { x ‸) }", "this `)` has no `(`"],
  ["init { x } ‸}", "this `}` has no `{`"],
  ["init { ‸:: x }", "not inside an `if` or a `do`"],
  ["init { ‸if x -> y fi }", "must start with `::`"],
  ["init { ‸if (x) { y } }", "must start with `::`"],
  ["init { if :: x ‸:: fi }", "this option has no statement"],
  ["init ‸{ }", "write `skip`"],
  ["init { x = 1 ‸y = 2 }", "a `;` is missing before `y`"],
  ["init { assert(x) ‸assert(y) }", "a `;` is missing before `assert`"],
  ["init { byte x ‸byte y }", "a `;` is missing before `byte`"],
  ["init { if :: (x ‸= 1) -> y fi }", "to compare, write `==`"],
  ["init { assert(x ‸= 1) }", "to compare, write `==`"],
  ["ltl { [] (x ‸= 1) }", "to compare, write `==`"],
  ["init { 3 ‸= x }", "only a variable can be assigned to"],
  ["init { assert(a ‸-> b) }", "`!a || b`"],
  ["init { a ‸=> b }", "Promela has no `=>`"],
  ["init { x ‸+= 1 }", "Promela has no `+=`"],
  ["init { x ‸:= 1 }", "Promela has no `:=`"],
  ["init { x = y‸++ }", "as a statement of its own"],
  ["init { x = a ‸? b : c }", "(condition -> a : b)"],
  ["init { ‸while (x) { y } }", "Promela has no `while`"],
  ["init { x = 1 ‸+ ; y }", "`+` needs a value after it"],
  ['init { x = ‸"a" }', "only as the format of `printf`"],
  ["init { ‸asert(x) }", "did you mean `assert`?"],
  ["inline swap(a) { a } init { ‸swop(x) }", "did you mean `swap`?"],
  ["proctype p() { skip } init { ‸p() }", "run p("],
  ["init { ‸atomc { x } }", "did you mean `atomic`?"],
  ["init { c?(‸x + 1) }", "eval"],
  ["init { for (i ‸= 0; i < 3; i++) { x } }", "for (i : 1 .. 9)"],
  ["init { ‸unless x }", "a statement on each side"],
  ["byte ‸len;", "`len` is a reserved word"],
  ["mtype = { a, ‸full }", "`full` is a reserved word"],
  ["byte a[2]‸[2];", "only one dimension"],
  ["byte x = 1‸.5", "only whole numbers"],
  ["byte x = ‸0x1F", "write `31`"],
  ["byte x; ‸x = 1", "only declarations can stand outside a process"],
  ["active ‸proctyp p() { skip }", "did you mean `proctype`?"],
  ["proctype p ‸{ skip }", "proctype name(byte a; chan b)"],
  ["chan c = [1] ‸{ byte }", "of { byte, bool }"],
  ["typedef T { ‸x++ }", "only declarations"],
  ["ltl { [] p ‸U }", "`U` needs a formula after it"],
  ["init { ‸[] p }", "only in an `ltl` formula"],
  ["proctype P() { bit x } ltl { ‸Q:x }", "`Q` is not a proctype"],
  ["init { ‸c_code { int a = 'xy'; } }", "`c_code` is embedded C"],
  ['init { printf(‸"a) }', "this string is never closed"],
  ["byte x ‸/* a", "this comment is never closed"],
  ["byte ‸é", "only in comments and strings"],
  ["inline f(a) { a } init { ‸f() }", "takes 1 argument, but is given 0"],
  ["inline f() { g() } inline g() { ‸f() } init { f() }", "calls itself"],
  ["inline f() { a } inline ‸f() { b }", "already defined"],
  ["inline f(‸byte a) { a }", "without types"],
  ["inline f() { ‸return 1 } init { f() }", "`x = f()`"],
  ["inline f() { a } init { 1 + ‸f() }", "only as a statement"],
  ["‸#ifdef A\nbyte x", "this `#ifdef` has no `#endif`"],
  ["‸#endif", "has no `#if`"],
  ["#if 1\n#else\n‸#else\n#endif", "after the `#else`"],
  ["#if N ‸= 1\n#endif", "to compare, write `==`"],
  ["#if 1 ‸/ 0\n#endif", "divides by zero"],
  ["‸#defien N 1", "did you mean `define`?"],
  ["‸#error give -DN=", "give -DN="],
  ['‸#include "gone.h"', "cannot find the included file `gone.h`"],
  ["#define F(a, b) a\n‸F(1)", "takes 2 arguments, but is given 1"],
  ["#define F(a) a\n‸F(1", "no closing `)`"],
  ["#define N(‸1 + 2)", "put a space before it"],
])("%j", (marked, words) => {
  const { span, message, hint } = refusal(marked.replace("‸", ""));
  expect(`${message}; ${hint}`).toContain(words);
  expect(span.start).toBe(marked.indexOf("‸"));
});

test("a damaged model is accepted or refused, and never crashes the parser", () => {
  const pieces = `#define F(a,...) a##__VA_ARGS__ \n #if 1 \n mtype = { m } ; \n #endif \n typedef T { byte a [ 2 ] }
    chan c = [ 1 ] of { T } inline f ( v ) { return v } active proctype P ( byte b ) provided ( 1 ) { L : x . a [ 0 ] = f ( F ( 1 ) ) ;
    do :: c ? < m > -> printf ( "" ) :: else od unless { for ( i in c ) { c ! ( 1 -> 2 : P : b ) } } } ltl { [] ( P @ L U ! X x ) }`.split(
    " ",
  );
  const index = fc.nat(pieces.length - 1);
  fc.assert(
    fc.property(fc.array(fc.tuple(index, fc.nat(2), fc.subarray(pieces, { maxLength: 1 })), { maxLength: 3 }), (edits) => {
      const damaged = [...pieces];
      for (const [at, removed, added] of edits) damaged.splice(at, removed, ...added);
      try {
        parse(damaged.join(" "));
      } catch (error) {
        if (!(error instanceof ModelError) || edits.length === 0) throw error;
      }
    }),
    { seed: 1, numRuns: LONG ? 2_000 : 400 },
  );
});

test("only close names are suggested", () => {
  const names = ["count", "x", "total"];
  expect(["cuont", "Count", "coun"].map((name) => didYouMean(name, names))).toEqual(Array(3).fill("did you mean `count`?"));
  expect(["y", "limit"].map((name) => didYouMean(name, names))).toEqual([undefined, undefined]);
});
