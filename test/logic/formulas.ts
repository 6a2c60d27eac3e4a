import type { Formula } from "../../src/logic/formula.js";

export type Ltl = Formula<string>;

const PREFIX = { "!": "not", X: "next", "[]": "always", "<>": "eventually" } as const;
const INFIX = {
  "&&": "and",
  "||": "or",
  "->": "implies",
  "<->": "equivalent",
  U: "until",
  W: "weak-until",
  V: "release",
} as const;

export const UNARY_KINDS = Object.values(PREFIX);
export const BINARY_KINDS = Object.values(INFIX);

/** Reads a formula whose binary operators all bind equally and group to the left. */
export function ltl(text: string): Ltl {
  const tokens = (text.match(/<->|->|\[\]|<>|&&|\|\||[a-z]\w*|\S/g) ?? []).reverse();
  function operand(): Ltl {
    const token = tokens.pop() ?? "";
    if (token in PREFIX) return { kind: PREFIX[token as keyof typeof PREFIX], operand: operand() };
    if (token === "true" || token === "false") return { kind: "constant", value: token === "true" };
    return token === "(" ? chain() : { kind: "proposition", proposition: token };
  }
  function chain(): Ltl {
    let left = operand();
    for (let token = tokens.pop(); token && token !== ")"; token = tokens.pop()) {
      left = { kind: INFIX[token as keyof typeof INFIX], left, right: operand() };
    }
    return left;
  }
  return chain();
}

export function repeated(count: number, separator: string, part: (index: number) => string): string {
  return `(${Array.from({ length: count }, (_, index) => part(index)).join(` ${separator} `)})`;
}
