import { spawnSync } from "node:child_process";
import { describe, expect, test } from "vitest";
import { type Lexeme, lex } from "../../src/promela/syntax/preprocessor/lexer.js";
import { Preprocessor, type PreprocessorOptions } from "../../src/promela/syntax/preprocessor/preprocessor.js";
import { sourceFile } from "../../src/text/source.js";
import { files, parse, place, refusal, statementsOf, textOf } from "./support.js";

function layOut(lexemes: readonly Lexeme[]): string {
  return lexemes
    .map(({ text, line }, index) => (line === lexemes[index - 1]?.line ? " " : "\n") + text)
    .join("")
    .trim();
}

function preprocess(text: string, options: PreprocessorOptions = {}): string {
  return layOut(new Preprocessor(options).read(sourceFile("dir/model.pml", text)));
}

function cpp(input: string): string | undefined {
  const { status, stdout } = spawnSync("cpp", ["-std=gnu99", "-w"], { input, encoding: "utf8" });
  return status === 0 ? layOut(lex(sourceFile("", stdout.replace(/^#.*/gm, "")))) : undefined;
}

const holds = (condition: string): [string, string, string] => [
  `#if ${condition}`,
  `#define D\n#define TWO 2\n#if ${condition}\nyes\n#else\nno\n#endif`,
  "yes",
];

const CASES: [name: string, input: string, output: string][] = [
  ["object-like macros", "#define N 3\n#define M N+N\nM", "3 + 3"],
  ["a space before the parenthesis", "#define F (x)\nF(1)", "( x ) ( 1 )"],
  ["a function-like name without a call", "#define F(x) x\nF + F (1)", "F + 1"],
  ["self-reference", "#define a a b\n#define b a\na b", "a a a b"],
  ["a frozen name stays frozen", "#define f(x) x\n#define g f(g)\nf(g)", "g"],
  ["a call completed by later text", "#define f(a) a*g\n#define g(a) f(a)\nf(2)(9)", "2 * 9 * g"],
  ["commas within parentheses", "#define F(a,b) b a\nF((1,2),3)", "3 ( 1 , 2 )"],
  ["empty arguments", "#define F(a,b) [a|b]\n#define G() 1\nF(,) G()", "[ | ] 1"],
  ["stringifying", '#define S(x) #x\nS( a  +b "c\\n" )', '"a +b \\"c\\\\n\\""'],
  ["pasting", "#define C(a,b) a##b\n#define X C\n#define x1 7\nC(x,1) C(,y) C(z,) C(,) C(<,=) X(1,2)", "7 y z <= 12"],
  ["pasting around an empty argument", "#define C(a,b,c) q a##b##c\nC(1,,3) C(,,3)", "q 13 q 3"],
  ["operands of ## are not expanded", "#define N 1\n#define C(a) a##_ a\nC(N)", "N_ 1"],
  ["variadic macros", "#define P(f,...) p(f,__VA_ARGS__)\n#define Q(r...) q(r)\nP(1,2,3) Q(4,5)", "p ( 1 , 2 , 3 ) q ( 4 , 5 )"],
  ["the vanishing comma", "#define P(f,...) p(f,##__VA_ARGS__)\nP(1) P(1,2)", "p ( 1 ) p ( 1 , 2 )"],
  ["#undef and redefinition", "#define A 1\nA\n#undef A\nA\n#define A 2\nA", "1\nA\n2"],
  ["directives among arguments", "#define F(x) x\nF(a\n#ifdef F\nb\n#else\nc\n#endif\n)", "a b"],
  ["#elif", "#if 0\na\n#elif 1\nb\n#elif 1/0\nc\n#else\nd\n#endif", "b"],
  ["anything in skipped text", "#if 0\nit's \"open\n#nonsense\n#if (\n#endif\n#endif\nx", "x"],
  ["tolerated directives", "#\n#warning it's so\n#line 7\nx", "x"],
  ["comment marks in strings", '"/* a" // b\n"// c"', '"/* a"\n"// c"'],
  ["a splice within a name", "ab\\\ncd", "abcd"],
  ["a splice within a comment", "// a \\\nb\nc", "c"],
  ["a splice between tokens", "a \\\nb", "a\nb"],
  ["a macro's body is one line", "#define M a \\\n b /*\n*/ c\nM", "a b c"],
  ["a call is one line, and what follows is another", "#define F(a,b) a b\nx F(1\n2,\n3) y", "x 1 2 3\ny"],
  ["a comment's line end counts", "a /*\n*/ b", "a\nb"],
  ["an empty macro at the start of a line", "#define E\na\nE b", "a\nb"],
  ["__LINE__", "#define L __LINE__\n\nL", "3"],
  [
    "__COUNTER__",
    "#define T(a) a a\n#define C(a) x##a\n__COUNTER__ T(__COUNTER__) C(__COUNTER__) __COUNTER__",
    "0 1 1 x__COUNTER__ 2",
  ],
  [
    "__VA_OPT__",
    "#define E\n#define P(f,...) p(f __VA_OPT__(,(f),) __VA_ARGS__)\nP(1) P(1,E) P(1,2)",
    "p ( 1 ) p ( 1 ) p ( 1 , ( 1 ) , 2 )",
  ],
  ["__VA_OPT__ with # and ##", "#define F(a,...) #__VA_OPT__(a b) a##__VA_OPT__(1 2)##a\nF(x) F(x,y)", '"" xx "x b" x1 2x'],
  holds("defined D && defined(TWO) && !defined X && UNKNOWN == 0"),
  holds("010 == 8 && 0x1F == 31 && 0b11 == 3 && 1UL == 1"),
  holds("'a' == 97 && '\\n' == 10 && '\\0' == 0 && '\\x41' == 65"),
  holds("-1 > 0u && -1 < 0 && 1 << 40 > 0 && -7 / TWO == -3 && -8 >> 1 == -4"),
  holds("(0 && 1 / 0) || (1 ? TWO : 1 % 0) == 2"),
  holds("1 + 2 * 3 == 7 && (6 & 3 | 8 ^ 1) == 11 && ~0 == -1 && !!+5 == 1"),
];

test.each(CASES)("%s", (_name, input, output) => {
  expect(preprocess(input)).toBe(output);
});

describe.skipIf(cpp("") === undefined)("cpp agrees", () => {
  test.each(CASES)("%s", (_name, input, output) => {
    expect(cpp(input)).toBe(output);
  });
});

test("predefined macros and -D", () => {
  const defines = ["N=3", "FAST", "F(x)=x==x", "EMPTY="];
  expect(preprocess("linux unix N FAST F(2) EMPTY __FILE__", { defines })).toBe('1 1 3 1 2 == 2 "dir/model.pml"');
});

test("-U removes a predefined macro or an earlier -D, but not a later one", () => {
  const defines = ["-Ulinux", "-U__LINE__", "A", "-UA", "-UB", "B=2"];
  expect(preprocess("linux unix __LINE__ A B", { defines })).toBe("linux 1 __LINE__ A 2");
});

test.each([
  ["#define F(...) __VA_OPT__", "in parentheses"],
  ["#define F(...) __VA_OPT__((a)", "in parentheses"],
  ["#define F(...) __VA_OPT__(__VA_OPT__())", "within another"],
  ["#define F(...) __VA_OPT__(a ##)", "both sides"],
  ["#define F(a, a) a", "two parameters named `a`"],
])("%s is refused", (text, cause) => {
  expect(refusal(text).message).toContain(cause);
});

test("#include looks beside the including file, then in -I", () => {
  const disk = files({
    "dir/sub/a.h": '#include "b.h"\n#include <c.h>',
    "dir/sub/b.h": "near",
    "lib/b.h": "far",
    "lib/c.h": "lib",
  });
  expect(preprocess('#define A "sub/a.h"\n#include A', { ...disk, includePaths: ["lib"] })).toBe("near lib");
});

test("#pragma once", () => {
  expect(preprocess('#include "a.h"\n#include "./a.h"', files({ "dir/a.h": "#pragma once\nx" }))).toBe("x");
});

test("positions point into included files", () => {
  expect(place(refusal('#include "my lib.h"', files({ "my lib.h": "\n  byte $;" })).span)).toBe("my lib.h:2:8");
});

test("a macro's text points at its use, and an argument at itself", () => {
  const [whole, argument] = statementsOf("#define BOTH(s) x = \\\n 1; s\ninit { BOTH(y++) }");
  expect([textOf(whole.span), textOf(argument.span)]).toEqual(["BOTH(y++)", "y++"]);
});

test("CRLF, a byte-order mark, tabs and non-ASCII text", () => {
  const text = '\uFEFF#define A \\\r\n\t1\r\n/* é */ init {\r\n\tprintf("→", A)\r\n}\r\n';
  expect(parse(text).canonicalText).toBe('init { printf ( "→" , 1 ) }');
});
