// What `printf` prints: as in C, with `%e` for an mtype's name.
import { memoize } from "../../text/memoize.js";
import type { Action } from "../model/model.js";

export type Print = Pick<Extract<Action, { kind: "print" }>, "format" | "args">;

/** Text, or how to show the next argument. A bare `%d` is `String` itself, so that a writer can recognise it and take a faster path. */
export type Piece = string | ((value: number) => string);

const DIRECTIVE = /%([-+ 0#]*)(\d{0,3})(?:\.(\d{1,3}))?[lh]*([diuxXoce%])/g;

function digitsOf(conversion: string, value: number): string {
  if (conversion === "d" || conversion === "i") return String(Math.abs(value));
  const digits = (value >>> 0).toString(conversion === "u" ? 10 : conversion === "o" ? 8 : 16);
  return conversion === "X" ? digits.toUpperCase() : digits;
}

function converter([whole, flags, width, precision = "", conversion]: readonly string[], symbols: readonly string[]): Piece {
  if (whole === "%d") return String;
  const pad = (text: string): string => (flags.includes("-") ? text.padEnd(Number(width)) : text.padStart(Number(width)));
  if (conversion === "c") return (value) => pad(String.fromCharCode(value & 0xff));
  if (conversion === "e") return (value) => pad(symbols[value - 1] ?? String(value));
  const signed = "di".includes(conversion);
  const plus = ["+", " "].find((flag) => flags.includes(flag)) ?? "";
  const zeroFilled = flags.includes("0") && !flags.includes("-") && !precision;
  return (value) => {
    const sign = !signed ? "" : value < 0 ? "-" : plus;
    return pad(sign + digitsOf(conversion, value).padStart(zeroFilled ? Number(width) - sign.length : Number(precision), "0"));
  };
}

/** A directive that is unknown or has no argument stays as text. */
export const piecesOf = memoize(({ format, args }: Print): readonly Piece[] => {
  const pieces: Piece[] = [];
  let [end, used] = [0, 0];
  for (const directive of format.matchAll(DIRECTIVE)) {
    const [whole] = directive;
    const piece = whole.endsWith("%") ? "%" : used < args.length ? converter(directive, args[used++].symbols) : whole;
    pieces.push(format.slice(end, directive.index), piece);
    end = directive.index + whole.length;
  }
  return [...pieces, format.slice(end)].filter((piece) => piece !== "");
});

export function formatPrint(print: Print, values: readonly number[]): string {
  let [text, next] = ["", 0];
  for (const piece of piecesOf(print)) text += typeof piece === "string" ? piece : piece(values[next++]);
  return text;
}
