import { spawnSync } from "node:child_process";
import { statSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { DEADLOCK, ENDLESS, FAILING, SAFE, STARVING } from "./models.js";
import { Scratch, withoutProgress } from "./tspin.js";

const MODELS = {
  safe: SAFE,
  failing: FAILING,
  deadlock: DEADLOCK,
  starving: STARVING,
  endless: ENDLESS,
  broken: "init { x = }",
  claimed: "bit x; init { x } ltl never_set { [] !x }",
  twice: "bit x; init { x = 1; assert(!x) } ltl low { [] !x }",
  accepting: "bit x; active proctype P() { accept: do :: x = 1 - x od }",
  ending: "byte x; init { x = 1 } ltl two { <> (x == 2) }",
  three: 'byte x; init { select(x : 1 .. 3); printf("x is %d\\n", x); assert(false) }',
  fixable: "init {\n#ifndef FIX\nassert(false)\n#endif\nskip }",
  mixed: "byte x; init { x = 1; x = 2 } ltl both { [] (x < 2) && [] <> (x == 1) }",
  lossy: "chan c = [1] of {bit}; init { c!0; c!1 }",
  talking:
    "chan c = [1] of {bit}; byte x, idle; active proctype P() { if :: x > 0 :: c!1 :: x++ fi } active proctype Q() { end: c?x }",
  embedded:
    'c_decl { int z; }\nc_state "int k" "Global"\ninit { c_code [z > 0] { z = 0x1f; } if :: c_expr { z } -> printf("ran\\n") fi }',
};

const folderWithSpin = new Scratch();
folderWithSpin.tspin(["--install-spin", "it's bin"]);
const PATH = [join(folderWithSpin.path, "it's bin"), process.env.PATH].join(delimiter);

function sh(script: string, folder = new Scratch(MODELS), input = "") {
  const { status, stdout, stderr } = spawnSync("sh", ["-ec", script], {
    cwd: folder.path,
    env: { ...process.env, PATH },
    input,
    encoding: "utf8",
  });
  return { status, stdout, stderr: withoutProgress(stderr) };
}

const errorsIn = (text: string) => [...text.matchAll(/errors: (.*)/g)].map(([, count]) => count);

describe.skipIf(process.platform === "win32")("the stand-in", () => {
  test("replaces its own spin, and no other", () => {
    const folder = new Scratch({ "real/spin": "SPIN" });
    expect(["bin", "bin", "real"].map((name) => folder.tspin(["--install-spin", name]).status)).toEqual([0, 0, 2]);
    expect(folder.read("real/spin")).toBe("SPIN");
  });

  test.each([
    ["-run failing", "1", "pan: wrote failing.trail"],
    ["-run deadlock", "1", "pan:1: invalid end state"],
    ["-run claimed", "0", "- (disabled by never claim)"],
    ["-run -noclaim claimed", "1", "pan:1: invalid end state"],
    ["-run twice", "1", "pan:1: assertion violated"],
    ["-run starving", "0", "not checked in this run: done"],
    ["-run -bfs -ltl done starving", "1", "pan:1: acceptance cycle"],
    ["-run -safety -ltl done starving", "0", "pan: check done: not-found (cycles were not sought)"],
    ["-run -safety mixed", "1", "pan:1: assertion violated"],
    ["-run -np starving", "1", "pan:1: non-progress cycle"],
    ["-run accepting", "1", "pan:1: acceptance cycle"],
    ["-run -safety accepting", "0", "- (not selected)"],
    ["-run -DNOSTUTTER=1 ending", "0", "+ (two)"],
    ["-run -c0 three", "3", "pan: wrote three.trail"],
    ["-run -e three", "1", "pan: wrote three1.trail"],
    ["-DFIX -run fixable", "0", "unreached in init"],
    ["-run -DFIX fixable", "1", "does not reach the model"],
    ["-m -run lossy", "0", "unreached in init"],
    ["-f '<> (x == 1)' -run lossy2", "1", "+ (never_0)"],
    ["-run -DMEMLIM=4 endless", "unknown", "pan: out of memory"],
  ])("spin %s", (line, errors, text) => {
    const { status, stdout } = sh(`spin ${line}`, new Scratch({ ...MODELS, lossy2: "bit x; init { x = 1 }" }));
    expect([status, errorsIn(stdout)]).toEqual([0, [errors]]);
    expect(stdout).toContain(text);
  });

  test.each([
    ["-V", 0, /^Spin Version 6/],
    ["-a broken", 1, /^spin: broken:1, Error: syntax error/],
    ["-a embedded", 1, /^spin: embedded:1, Error: .*embedded C/],
    ["-a starving", 0, /^ltl small: .+\nltl done: .+\n$/],
    ["embedded", 0, /^ +ran\n1 process created\n$/],
    ["deadlock", 0, /^ +timeout\n#processes/],
    ["-B -h -n7 failing", 1, /failed assertion.*\nseed used: 7\n$/],
    ["-plg -u1 failing", 0, /\]\n-------------\n/],
    ["-p -g -w -u1 talking", 0, /\]\n\t\tqueue.*\n\t\tx = .\n\t\tidle = 0\n.*(--|timeout)/],
    ["-m -s -q1 -B lossy", 0, /^$/],
    ["-t safe", 1, /^spin: cannot find trail file/],
    ["-d talking", 0, /^chan {2}\tc\t1\t<:global:>/],
    ["-A talking", 0, /^spin: redundant vars.*\n\tbyte {2}\tidle\t.*\n$/],
    ["-I talking", 0, /^proctype P\(\)\n\{\n {3}if\n/],
    ["-f '[] ('", 1, /^tl_spin: /],
  ])("spin %s", (line, status, output) => {
    const outcome = sh(`spin ${line}`);
    expect(outcome.stdout).toMatch(output);
    expect(outcome.status).toBe(status);
  });

  test.each(["-pp", "-J", "-O", "-o7", "-Pm4", "-run -J", "-run -DBCS", "-run -swarm2,2"])(
    "spin %s is refused by name",
    (flags) => {
      const { status, stderr } = sh(`spin ${flags} safe`);
      expect(stderr).toContain(`option ${flags.split(" ").at(-1)}: `);
      expect(status).toBe(1);
    },
  );

  test("a refused flag leaves no verifier of an earlier model", () => {
    const left = (line: string) => sh(`spin -a safe; spin -run safe >log; spin ${line} || echo pan*`).stdout;
    expect(["-o7 -a failing", "-J -run -a failing", "-J failing"].map(left)).toEqual(["pan*\n", "pan.c\n", "pan pan.c\n"]);
  });

  test("a refused model leaves no pan of SPIN's, but spares a user's script", () => {
    const isLeft = (pan: string) => sh("spin -a embedded || test -f pan", new Scratch({ ...MODELS, pan })).status === 0;
    expect(["\0Spin Version 6\0State-vector", "grep -e 'Spin Version' -e State-vector log"].map(isLeft)).toEqual([false, true]);
  });

  test("-Nn numbers the claims as pan does", () => {
    const folder = new Scratch({ m: "bit x; ltl p { [] !x } never n { x } init { skip } ltl q { [] !x } never o { x }" });
    const { stdout, stderr } = sh("spin -run -N0 m; for n in 1 2 3 4; do ./pan -N$n; done", folder);
    expect([...stdout.matchAll(/never claim\s+\+ \((.)\)/g)].map(([, name]) => name)).toEqual(["q", "p", "o", "n"]);
    expect(stderr).toContain("cannot find claim '4'");
  });

  test("-f groups connectives from the left, as SPIN's does", () => {
    const body = (formula: string) => sh(`spin -f '${formula}'`).stdout.replace(/.*\n/, "");
    expect(body("a || b && c")).toBe(body("(a || b) && c"));
    expect(body("[] (x > 1 || b && c)")).toBe(body("[] (x > 1 || (b && c))"));
  });

  test("-i numbers the choices as SPIN does", () => {
    const { stdout } = sh("spin -i -X -p talking", undefined, "2\n4\n");
    expect(stdout).toMatch(/choice 2: .* unexecutable, \[x > 0\]\n.*\n\tchoice 4: .*\nMake Selection 4\n\nSelect a statement/);
    expect(stdout).toMatch(/^ {2}1:\tproc {2}0 .*\[x\+\+\]$/m);
  });

  test("-run leaves a pan, and trails that replay", () => {
    const { status, stdout } = sh("spin -run -c0 -e three; for n in 1 2 3; do spin -T -t$n three; done; ./pan -S -r2; rm pan");
    expect([status, new Set(stdout.match(/^x is .$/gm)).size]).toEqual([0, 3]);
  });

  test("only a search that fails touches the trail", () => {
    const folder = new Scratch(MODELS);
    sh("spin failing || :; spin -run -ltl done starving; ./pan -N small; ./pan -N done -T -tother", folder);
    expect(folder.files().filter((name) => name.includes("."))).toEqual(["starving.other", "starving.trail"]);
    expect(statSync(join(folder.path, "starving.other")).mode & 0o222).toBe(0);
    expect(sh("./pan -x -N done", folder).stdout).toContain("pan: cannot create starving.trail");
  });

  describe.skipIf(spawnSync("cc", ["--version"]).status !== 0)("with a C compiler", () => {
    const STRICT = "cc -std=c89 -pedantic -Wall -Wextra -Werror";

    test("pan holds any text and path, as they were when it was generated", () => {
      const path = `a "b" ??/m */ é' $(x)/m %s.pml`;
      const text = `#include "h"\n/* ??) \\ "é" \u0001 ${"long ".repeat(400)} */ init { printf("??= \\"%d\\"\\n", N); assert(N == 2) }`;
      const folder = new Scratch({ [path]: text, [`${dirname(path)}/h`]: "#define N 1" });
      const { stdout, stderr } = sh(`spin -a a*/m*/*/m*; rm -r a\\ *; ${STRICT} -DN=2 -o pan pan.c; ./pan; ./pan -S`, folder);
      expect([errorsIn(stdout), stderr]).toEqual([["1"], ""]);
      expect(stdout).toContain(`??= "1"\nspin: ${path}:2, Error: assertion violated`);
    });

    test("the compiler's flags count", () => {
      const runs = ["", "-DNOSTUTTER", "-DNOCLAIM"].map((flag) => `${STRICT} ${flag} -DMEMLIM=512 -o pan pan.c; ./pan -a -m100`);
      expect(errorsIn(sh(`spin -a ending; ${runs.join("; ")}`).stdout)).toEqual(["1", "0", "0"]);
    });

    test("a bad model leaves no verifier of an earlier one", () => {
      const folder = new Scratch(MODELS);
      expect(sh("spin -a safe; cc -o pan pan.c; spin -a broken", folder).status).toBe(1);
      expect([folder.has("pan.c"), folder.has("pan")]).toEqual([false, false]);
    });
  });
});
