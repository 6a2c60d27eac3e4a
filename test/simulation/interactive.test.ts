import { expect, test } from "vitest";
import { type Outcome, Scratch } from "../cli/tspin.js";
import { COUNT_INPUT, DEADLOCK, TALK } from "./models.js";

const CHOICE = "byte x;\ninit {\n  if\n  :: x = 1\n  :: x > 0\n  :: x = 2\n  fi;\n  assert(x == 1)\n}\n";

function answer(folder: Scratch, answers: readonly string[], ...flags: string[]): Outcome {
  return folder.tspin(["-i", ...flags, "m.pml"], { input: answers.map((line) => `${line}\n`).join("") });
}

const lastScreen = ({ stdout }: Outcome): string => stdout.slice(stdout.lastIndexOf("\n\n"));

test("it offers only executable moves, and ends cleanly with the input", () => {
  const { status, stdout } = answer(new Scratch({ "m.pml": CHOICE }), []);
  expect(status).toBe(0);
  expect(stdout).toMatch(/x = 0\n +1: init\[0\] +m\.pml:4 +x = 1\n +2: init\[0\] +m\.pml:6 +x = 2\nSelect \[1-2\]/);
});

test("it shows a rendezvous as one move, and what a step did", () => {
  const { stdout } = answer(new Scratch({ "m.pml": TALK }), ["1", "1", "1", "1", "1", "1"]);
  expect(stdout).toMatch(/1: B\[1\] +m\.pml:5 +r!y \+ 1\n +with A\[0\] +m\.pml:9 +r\?x\n/);
  for (const part of ["q holds [req,2]", "| got req 2", "received [3] on r, x = 3"]) expect(stdout).toContain(part);
});

test("a failure leaves a trail, unless it is undone", () => {
  const folder = new Scratch({ "m.pml": CHOICE });
  const undone = answer(folder, ["2", "1", "b 2", "1", "r"]);
  expect([undone.status, folder.files()]).toEqual([0, ["m.pml"]]);
  expect(lastScreen(undone)).toContain("every process has ended");
  expect(answer(folder, ["2", "1", "b", "f"]).status).toBe(1);
  expect(folder.tspin(["-t", "m.pml"]).status).toBe(1);
});

test("a saved run replays, and never replaces the model", () => {
  const folder = new Scratch({ "m.pml": CHOICE });
  answer(folder, ["1", "s m.pml", "s mine.trail", "q"]);
  expect(folder.read("m.pml")).toBe(CHOICE);
  expect(folder.tspin(["-t", "-p", "-k", "mine.trail", "m.pml"]).stdout).toContain("trail ends after 1 steps");
});

test("bad answers change nothing", () => {
  const { stdout } = answer(new Scratch({ "m.pml": CHOICE }), ["0", "3", "b", "f", "g", "r x", "-1"]);
  expect(stdout).not.toContain("Step");
  expect(stdout).toContain("There is no move 3.");
});

test("-t -i starts at the end of the trail, or at -j", () => {
  const folder = new Scratch({ "m.pml": DEADLOCK });
  folder.tspin(["-a", "m.pml"]);
  expect(answer(folder, [], "-t")).toMatchObject({ status: 1, stdout: expect.stringContaining("After step 2") });
  expect(lastScreen(answer(folder, ["g 0", ""], "-t"))).toMatch(/After step 1\n.*x = 1\n +> 1: P/);
  expect(lastScreen(answer(folder, [], "-t", "-j1"))).toContain("After step 1");
});

test("-t -i follows a property's trail through a failed assertion", () => {
  const folder = new Scratch({ "m.pml": "byte x; init { assert(x); x = 1; x = 2 } ltl p { [] (x < 2) }" });
  folder.tspin(["-a", "--check", "p", "m.pml"]);
  expect(lastScreen(answer(folder, [], "-t"))).toContain("x = 2");
});

test("STDIN asks for a line, which stepping back does not lose", () => {
  const folder = new Scratch({ "m.pml": COUNT_INPUT });
  const { status, stdout } = answer(folder, ["ab", "r 3", "g 0", "r"]);
  expect([status, stdout.match(/A line for STDIN/g)?.length]).toEqual([1, 2]);
  expect(folder.tspin(["-t", "-T", "m.pml"]).stdout).toMatch(/^ab\n3 bytes\n/);
  expect(answer(folder, ["g 0", "f 99"], "-t").stdout).toContain("| 3 bytes");
});
