// The text of the Macros field, which is quoted as in a shell.
import { join, split } from "shlex";

/** A quote is still open while the user types what it holds. */
const ENDINGS = ["", "'", '"'];

function wordsIn(text: string): string[] {
  for (const ending of ENDINGS) {
    try {
      return split(text + ending);
    } catch {}
  }
  return [text];
}

export function definesIn(text: string): string[] {
  return wordsIn(text).flatMap((word) => word.replace(/^-D/, "") || []);
}

export function macrosText(defines: readonly string[]): string {
  return join([...defines]);
}
