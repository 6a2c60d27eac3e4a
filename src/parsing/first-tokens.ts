// Lets Ohm pass over a rule that cannot begin with the next token. Most of its attempts are of that kind.

import { type Grammar, pexprs } from "ohm-js";

/** The private fields of Ohm's parsing expressions. Each class has some of them. */
export interface Expression {
  obj: string;
  readonly terms?: readonly Expression[];
  readonly factors?: readonly Expression[];
  readonly expr?: Expression;
  readonly ruleName?: string;
  eval(state: MatchState): boolean;
}

interface MatchState {
  readonly input: string;
  readonly inputStream: { readonly pos: number };
  processFailure(position: number, expression: Expression): void;
}

/** The tokens that an expression may read first, and whether it may succeed without taking any. */
interface First {
  readonly tokens: string;
  readonly mayBeEmpty: boolean;
}

const is = (expression: Expression, kind: unknown): boolean => expression instanceof (kind as typeof Object);

export class FirstTokens {
  /** Nothing is known of a rule that is left-recursive or has parameters. */
  private readonly byRule = new Map<string, First | undefined>();

  /** Each terminal of the grammar must be one character by the time of the first match. */
  constructor(private readonly grammar: Grammar) {}

  /** Makes the application of a rule fail at once where it would fail without taking a token. */
  guard(application: Expression, rule: string): void {
    const evaluate = application.eval;
    application.eval = (state) => {
      const first = this.ofRule(rule);
      const { pos } = state.inputStream;
      if (!first || first.mayBeEmpty || first.tokens.includes(state.input[pos] ?? "\0")) return evaluate.call(application, state);
      state.processFailure(pos, application);
      return false;
    };
  }

  private ofRule(rule: string): First | undefined {
    const { byRule } = this;
    if (!byRule.has(rule)) byRule.set(rule, undefined).set(rule, this.of(this.grammar.rules[rule].body as unknown as Expression));
    return byRule.get(rule);
  }

  private of(expression: Expression): First | undefined {
    const { terms, factors, expr, ruleName } = expression;
    if (ruleName) return this.ofRule(ruleName);
    if (is(expression, pexprs.Terminal)) return { tokens: expression.obj, mayBeEmpty: false };
    if (expr) {
      const inner = this.of(expr);
      return inner && { tokens: inner.tokens, mayBeEmpty: inner.mayBeEmpty || !is(expression, pexprs.Plus) };
    }
    const parts = terms ?? factors;
    if (!parts) return undefined;
    let tokens = "";
    let mayBeEmpty = parts === factors;
    for (let index = 0; index < parts.length; index++) {
      const part = this.of(parts[index]);
      if (!part) return undefined;
      tokens += part.tokens;
      if (factors && !part.mayBeEmpty) return { tokens, mayBeEmpty: false };
      mayBeEmpty ||= part.mayBeEmpty;
    }
    return { tokens, mayBeEmpty };
  }
}
