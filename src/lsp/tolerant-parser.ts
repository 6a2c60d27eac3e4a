// Gets a tree out of text with mistakes, by giving the real parser one unit at a time and cutting out what it refuses.
import { type Inline, pasteInlines, takeInlines } from "../promela/syntax/inlines.js";
import { parseUnits } from "../promela/syntax/parse.js";
import { makeToken, type Token } from "../promela/syntax/tokens.js";
import type { Unit } from "../promela/syntax/tree.js";
import { ticker } from "../text/checkpoint.js";
import { attempt, ModelError } from "../text/diagnostic.js";
import type { Span } from "../text/source.js";
import { balance, cutMistake, padSequences, splitAtUnits } from "./repair.js";

const MOST_CUTS_IN_A_UNIT = 40;
/** Bounds the work on hopeless text. It counts tokens, so that answers do not depend on the machine's speed. */
const TOKEN_ALLOWANCE = 600_000;
/** What starting the parser costs, in tokens. */
const COST_OF_A_MISTAKE = 1_000;

/** Each inline that nothing calls gets a proctype that does, since only a call turns its body into a tree. */
export function parseTolerantly(tokens: readonly Token[]): { units: Unit[]; inlines: Inline[] } {
  return new TolerantParser().read(tokens);
}

function callerOf({ name, parameters }: Inline): Token[] {
  const span = { ...name.span, end: name.span.start };
  const spell = (text: string): Token[] => text.split(" ").map((word) => makeToken(word === "#" ? "name" : word, span, word));
  const args = parameters.flatMap(() => spell(", #")).slice(1);
  return [...spell("proctype # ( ) { # ="), name, ...spell("("), ...args, ...spell(") }")];
}

class TolerantParser {
  private readonly inlines = new Map<string, Inline>();
  private readonly called = new Set<string>();
  private allowance = TOKEN_ALLOWANCE;

  read(tokens: readonly Token[]): { units: Unit[]; inlines: Inline[] } {
    const pieces = splitAtUnits(tokens.filter(({ kind }) => kind !== "invalid")).map((piece) => {
      const { inlines = [], rest = [] } = this.repair(balance(piece), takeInlines) ?? {};
      for (const [name, inline] of inlines) this.inlines.set(name, inline);
      return rest;
    });
    const inlines = [...this.inlines.values()];
    const whole = this.charge(() => this.parse(pieces.flat()));
    const units = whole instanceof ModelError ? pieces.flatMap((piece) => this.parseRepairing(piece)) : whole;
    // Last first, since an inline tends to call those above it.
    for (const inline of inlines.toReversed())
      if (!this.called.has(inline.name.text)) units.push(...this.parseRepairing(callerOf(inline)));
    return { units, inlines };
  }

  private parseRepairing(tokens: readonly Token[]): Unit[] {
    return this.allowance > 0 ? (this.repair(tokens, (repaired) => this.parse(repaired)) ?? []) : [];
  }

  private parse(written: readonly Token[]): Unit[] {
    const tokens = pasteInlines(written, this.inlines, ticker());
    this.allowance -= tokens.length;
    const units = parseUnits(tokens, [], ticker(), padSequences);
    for (const { kind, text } of tokens) if (kind === "inlineName") this.called.add(text);
    return units;
  }

  private repair<Result>(written: readonly Token[], read: (tokens: readonly Token[]) => Result): Result | undefined {
    let tokens = written;
    for (let cuts = 0; cuts <= MOST_CUTS_IN_A_UNIT; cuts++) {
      const result = this.charge(() => read(tokens));
      if (!(result instanceof ModelError)) return result;
      if (this.allowance <= 0) break;
      const { span } = result.diagnostic;
      const shorter = cutMistake(tokens, span);
      if (shorter) tokens = shorter;
      else if (!this.cutFromInline(span)) break;
    }
    return undefined;
  }

  private charge<Result>(work: () => Result): Result | ModelError {
    const result = attempt(work);
    if (result instanceof ModelError)
      this.allowance -= result.diagnostic.code === "limit-exceeded" ? TOKEN_ALLOWANCE / 3 : COST_OF_A_MISTAKE;
    return result;
  }

  private cutFromInline(mistake: Span): boolean {
    for (const [name, inline] of this.inlines) {
      const body = cutMistake(inline.body, mistake);
      if (!body) continue;
      this.inlines.set(name, { ...inline, body });
      return true;
    }
    return false;
  }
}
