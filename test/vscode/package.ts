// What the extension's tests share.
import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

/** It has 2^32 states before its assertion fails. A large WORK makes each so slow that a search never runs out of memory. */
export const ENDLESS = `int a, h, i;
active proctype P() { do :: d_step {
  a++; for (i : 1 .. WORK) { h = h * 31 + a };
  assert(a + h != h - 1) } od }
`;

/** Gives the path of the .vsix. */
export function pack(folder: string) {
  const vsix = join(folder, "tspin.vsix");
  execFileSync(process.execPath, ["editors/vscode/pack.js", vsix]);
  return vsix;
}

export function write(path: string, contents: string | Uint8Array) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, contents);
}
