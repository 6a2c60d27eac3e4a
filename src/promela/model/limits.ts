// What a model may declare. The limits on processes and channels, which also hold at run time, are in model.ts.
import { refuse } from "../../text/diagnostic.js";
import type { Span } from "../../text/source.js";

/** Scalars in the globals, in one process, in one structure, or in one channel's buffer. */
export const MAX_CELLS = 1_048_576;
/** Scalars in one message or in one list of parameters, once structures are flattened. */
export const MAX_FIELDS = 4096;
/** An mtype value is stored in a byte, and 0 has no name. */
export const MAX_MTYPE_NAMES = 255;
/** Expressions are signed, so a 32nd bit could not be read back. */
export const MAX_UNSIGNED_WIDTH = 31;
export const MAX_PRIORITY = 255;

/** `fact` states the amount, as in "`T` holds 9 values". */
export function checkAtMost(most: number, amount: number | bigint, span: Span, fact: string): void {
  if (amount > most) refuse("limit-exceeded", span, `${fact}, but the limit is ${most}`);
}
