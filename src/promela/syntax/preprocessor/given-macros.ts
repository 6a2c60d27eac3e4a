// What becomes of the macros that `-D` defines: a model may replace one, or never read it.

import { type Diagnostic, refuse } from "../../../text/diagnostic.js";
import { didYouMean } from "../../../text/suggest.js";
import type { Lexeme } from "./lexer.js";

const definitionText = (definition: readonly Lexeme[]): string => definition.map(({ text }) => text).join(" ");

export class GivenMacros {
  /** By name, until the model redefines the macro. */
  private readonly definitions = new Map<string, readonly Lexeme[]>();

  /** To replace or remove one of the `fixed` macros is an error. */
  constructor(private readonly fixed: readonly string[] = []) {}

  give(definition: readonly Lexeme[]): void {
    this.definitions.set(definition[0].text, definition);
  }

  withdraw(name: Lexeme): void {
    this.definitions.delete(name.text);
  }

  /** For a `#define`, or with no `definition` for an `#undef`. Gives the warnings. */
  replace(name: Lexeme, definition?: readonly Lexeme[]): Diagnostic[] {
    const given = this.definitions.get(name.text);
    if (!given || (definition && definitionText(given) === definitionText(definition))) return [];
    const hint = definition && `put it between \`#ifndef ${name.text}\` and \`#endif\``;
    if (this.fixed.includes(name.text))
      refuse("overridden-define", name.span, `the command line sets \`${name.text}\`, so the model may not change it`, hint);
    if (!definition) return [];
    this.withdraw(name);
    const message = `this replaces the value that \`-D\` gave to \`${name.text}\``;
    return [{ code: "overridden-define", span: name.span, message, hint }];
  }

  /** A warning for each of `names` that is not among those `read`. */
  unread(names: readonly string[], read: ReadonlySet<string>): Diagnostic[] {
    return [...this.definitions]
      .filter(([name]) => names.includes(name) && !read.has(name))
      .map(([name, [{ span }]]) => ({
        code: "unused-define",
        span,
        message: `nothing reads the macro \`${name}\`, so its value has no effect`,
        hint: didYouMean(name, read),
      }));
  }
}
