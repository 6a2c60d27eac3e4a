// The names of trail files.
import { basename, dirname } from "node:path";
import { isSameFile } from "./files.js";

export const TRAIL_EXTENSION = ".trail";

/** `m.pml.trail`, then `m.pml.2.trail` and so on. */
export function trailName(model: string, tag: number | "branch" = 1): string {
  return `${basename(model)}${tag === 1 ? "" : `.${tag}`}${TRAIL_EXTENSION}`;
}

/** `m.pml1.trail` and so on, as with pan's `-e`. */
export function panTrailName(model: string, number: number): string {
  return `${basename(model)}${number}${TRAIL_EXTENSION}`;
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
  const isNamedSo = name.startsWith(stem) && /^(\.task\d+)?(\.?\d+|\.branch)?\.trail$/.test(name.slice(stem.length));
  return isNamedSo && isSameFile(dirname(path), folder);
}
