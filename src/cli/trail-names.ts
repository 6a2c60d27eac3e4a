// The names of trail files.
import { basename, dirname } from "node:path";
import { isSameFile } from "./files.js";

export const TRAIL_EXTENSION = ".trail";
/** A file's whole name may have 255 bytes. */
const LONGEST_TAG = 100;

/** `m.pml.trail`, then `m.pml.2.trail` and so on. */
export function trailName(model: string, tag: number | "branch" = 1): string {
  return `${basename(model)}${tag === 1 ? "" : `.${tag}`}${TRAIL_EXTENSION}`;
}

/** `m.pml1.trail` and so on, as with pan's `-e`. */
export function panTrailName(model: string, number: number): string {
  return `${basename(model)}${number}${TRAIL_EXTENSION}`;
}

/** Such as `N=3,MODE=a`, for `m.pml.N=3,MODE=a.trail`. It has no dot, and different parts give different tags. */
export function sweepTag(parts: readonly string[]): string {
  const encoded = (text: string): string =>
    [...Buffer.from(text)].map((byte) => `%${byte.toString(16).padStart(2, "0")}`).join("");
  const tag = parts.map((part) => part.replace(/[^\w=+-]+/g, encoded)).join(",");
  if (tag.length <= LONGEST_TAG) return tag;
  const hash = process.getBuiltinModule("node:crypto").createHash("sha256").update(tag).digest("hex");
  return `${tag.slice(0, LONGEST_TAG / 2)}=${hash.slice(0, 16)}`;
}

/** Where a file is moved aside to: `m.pml.kept.trail`, then `m.pml.kept2.trail` and so on. */
export function keptName(name: string, number: number): string {
  return `${name.slice(0, -TRAIL_EXTENSION.length)}.kept${number === 1 ? "" : number}${TRAIL_EXTENSION}`;
}

/** The reverse of `keptName`. Any other name stays as it is. */
export function originalName(name: string): string {
  return name.replace(/\.kept\d*\.trail$/, TRAIL_EXTENSION);
}

/** Whether some command may write a trail of the model at `path`. */
export function isTrailFileOf(model: string, folder: string, path: string): boolean {
  const [stem, name] = [basename(model), basename(path)];
  const isNamedSo =
    name.startsWith(stem) && /^(\.task\d+|\.[^.]*=[^.]*)?(\.?\d+|\.branch)?\.trail$/.test(name.slice(stem.length));
  return isNamedSo && isSameFile(dirname(path), folder);
}
