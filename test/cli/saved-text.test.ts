// Text as editors and word processors leave it, through the built command.
import { expect, test } from "vitest";
import { Scratch } from "./tspin.js";

test("a pasted character suggests the plain one", () => {
  const folder = new Scratch({ "a.pml": "init { printf(“hi”) }", "b.pml": "init { 1 ≤ 2 }", "c.pml": 'init { printf("hi”) }' });
  const { runs } = JSON.parse(folder.tspin(["--parse", "--json", ...folder.files()]).stdout);
  expect(runs.map(({ errors }) => /plain `(.*?)`/.exec(errors[0].hint)?.[1])).toEqual(['"', "<=", '"']);
});

test("a trail with a byte-order mark and CRLF replays, and is still the model's own", () => {
  const folder = new Scratch({ "m.pml": "init { assert(false) }" });
  folder.tspin(["-a", "m.pml"]);
  folder.write("m.pml.trail", `\uFEFF${folder.read("m.pml.trail").replaceAll("\n", "\r\n")}`);
  expect(folder.tspin(["-t", "m.pml"]).status).toBe(1);
  folder.tspin(["-a", "m.pml"]);
  expect(folder.files()).toEqual(["m.pml", "m.pml.trail"]);
});
