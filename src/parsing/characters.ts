// Explains characters that are not in the language, most of which were pasted from slides or a word processor.
import { refuse } from "../text/diagnostic.js";
import type { Span } from "../text/source.js";

/** What a UTF-8 decoder puts in place of bytes that it cannot decode. */
export const REPLACEMENT_CHARACTER = "\uFFFD";

/** A function, since compiling a Unicode class would slow every start. */
const lookalikes = (): Record<string, RegExp> => ({
  '"': /[“”„‟″«»〝〞＂]/,
  "'": /[‘’‚‛′´ʼ]/,
  "-": /[\p{Pd}−]/u,
  "*": /[×∗·⋅]/,
  "/": /[÷∕⁄]/,
  "..": /[…‥]/,
  "<=": /[≤⩽]/,
  ">=": /[≥⩾]/,
  "!=": /≠/,
  "->": /[→⇒⟶⟹]/,
  "<->": /[↔⇔⟷⟺]/,
  "!": /¬/,
  "&&": /∧/,
  "||": /[∨‖]/,
  "|": /[∣¦]/,
  "~": /[∼˜]/,
  "^": /ˆ/,
  ":": /∶/,
  "::": /∷/,
  "[]": /[□◻☐]/,
  "<>": /[◇◊♢⋄]/,
});

function hintFor(character: string): string | undefined {
  if (/\p{Cf}/u.test(character)) return "it is invisible; delete it";
  // Unicode's compatibility form covers full-width characters and ligatures.
  const plain = Object.entries(lookalikes()).find(([, pattern]) => pattern.test(character))?.[0] ?? character.normalize("NFKC");
  return plain !== character && /^[!-~]+$/.test(plain) ? `write the plain \`${plain}\` in its place` : undefined;
}

/** `text` is that of an invalid lexeme: one character, or a quote and the rest of its line. */
export function refuseCharacter(text: string, span: Span): never {
  if (text.startsWith('"')) {
    const [curly] = /[“”]/.exec(text) ?? [];
    const hint = curly ? `write the plain \`"\` in place of \`${curly}\`` : 'end it with `"` on the same line';
    refuse("unclosed-string", span, "this string is never closed", hint);
  }
  if (text.startsWith("'")) {
    const message = "single quotes must hold exactly one ASCII character, as in `'a'`";
    refuse("bad-character", span, message, hintFor(text.slice(1).match(/[^ -~]/u)?.[0] ?? "") ?? "text goes in double quotes");
  }
  if (text === REPLACEMENT_CHARACTER) refuse("bad-character", span, "this is not UTF-8", "save the file as UTF-8");
  const codePoint = `U+${(text.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, "0")}`;
  const shown = /\p{C}/u.test(text) ? codePoint : `\`${text}\` (${codePoint})`;
  refuse("bad-character", span, `the character ${shown} can appear only in comments and strings`, hintFor(text));
}
