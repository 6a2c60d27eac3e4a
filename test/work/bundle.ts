import { join } from "node:path";
import { buildSync } from "esbuild";
import { Scratch } from "../cli/tspin.js";

/** Makes a script for `node` of a program that imports from "./src". */
export function bundle(contents: string): string {
  const outfile = join(new Scratch().path, "program.cjs");
  buildSync({ stdin: { contents, resolveDir: process.cwd() }, bundle: true, platform: "node", outfile });
  return outfile;
}
