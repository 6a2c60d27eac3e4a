// Damages a text, mostly token by token so that much of it still gets past the parser.
import { KEYWORDS, TYPES } from "../../src/promela/syntax/tokens.js";

const TOKEN = /\s*(?:\w+|"[^"\n]*"|::|->|\+\+|--|[<>=!]=|&&|\|\||\[\]|<>|\S)/g;
const NUMBERS = "0 1 2 -1 31 32 255 256 65536 2147483647 2147483648 4294967296 99999999999999999999 0x1f 1e9 0.5".split(" ");
const NAMES = "_ _pid _last _nr_pr _priority STDIN end accept progress __proto__ constructor toString null true skip".split(" ");
const OPERATORS = "+ - * / % << >> & | ^ < == && || -> <-> ! !! ? ?? = U V W".split(" ");
const FRAGMENTS = [
  ..."( ) [ ] { } ; , : :: @ . .. ... # ## ' \" /* */ // \\ [] <> X AG EF A E ctl fairness in c_code defined".split(" "),
  ..."__VA_ARGS__ __VA_OPT__ __COUNTER__ __LINE__ __FILE__".split(" "),
  ...["define ", "define F(", "undef ", "if ", "ifdef ", "elif ", "else\n", "endif\n", "include "].map((word) => `\n#${word}`),
  ...["\n", "\r", "\\\n", "\0", "\x1b", "\u00a0", "\u2028", "\ud800", "é", "😀"],
];
const KINDS = [OPERATORS, [...TYPES], ["atomic", "d_step"], [...KEYWORDS]];

const isNumber = (word) => /^\d/.test(word);
const isName = (word) => /^[a-z_]/i.test(word) && !KEYWORDS.has(word);
const tokensOf = (text) => text.match(TOKEN) ?? [];

/** `random(n)` gives a number below n, and `corpus` has the texts to borrow from. */
export function mutate(text, random, corpus) {
  const pick = (list) => list[random(list.length)] ?? "";
  const stretchOf = (tokens, at = random(tokens.length + 1)) => tokens.slice(at, at + 1 + random(12));
  const tokens = tokensOf(text);
  const namesIn = () => tokens.map((token) => token.trim()).filter(isName);
  const swap = (isOfKind, others) => () => {
    const places = [...tokens.keys()].filter((at) => isOfKind(tokens[at].trim()));
    if (places.length > 0) tokens.splice(pick(places), 1, ` ${pick(others())}`);
  };
  const statementOf = (other) => pick(other.join("").match(/[^;{}\n]+;/g) ?? []);
  const addStatement = (at, from) => tokens.splice(tokens.indexOf(";", at) + 1, 0, statementOf(from));
  const edits = [
    swap(isNumber, () => NUMBERS),
    swap(isNumber, () => NUMBERS.slice(0, 8)),
    swap(isNumber, namesIn),
    swap(isName, namesIn),
    swap(isName, () => NAMES),
    ...KINDS.map((words) =>
      swap(
        (word) => words.includes(word),
        () => words,
      ),
    ),
    (at) => addStatement(at, tokens),
    (at) => addStatement(at, tokensOf(pick(corpus))),
    (at) => tokens.splice(at, 1),
    (at) => tokens.splice(at, 1 + random(12)),
    (at) => tokens.splice(at, random(2), ` ${pick(FRAGMENTS)}`),
    (at) => tokens.splice(at, 0, ...stretchOf(tokens, at)),
    (at) => tokens.splice(at, 0, ...stretchOf(tokensOf(pick(corpus)))),
    (at) => tokens.splice(at, 1, (tokens[at] ?? "").slice(0, -1) + String.fromCharCode(random(128))),
    (at) => (random(3) === 0 ? tokens.splice(at) : tokens.splice(at, 0, (tokens[at] ?? "").repeat(1 + random(600)))),
  ];
  const original = tokens.join("");
  for (let count = random(3) === 0 ? 2 + random(3) : 1; count > 0 || tokens.join("") === original; count--)
    pick(edits)(random(tokens.length + 1));
  return tokens.join("");
}
