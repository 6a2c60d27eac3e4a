import { expect, test } from "vitest";
import { OPTION_LIST } from "../../src/cli/options.js";
import { readRequest } from "../../src/cli/request.js";
import { SAFE } from "./models.js";
import { tspin } from "./tspin.js";

const request = (line: string) => readRequest(line.split(" "));

test.each([
  ["-plgrc m", { steps: true, locals: true, globals: true, receives: true, columns: true }],
  ["-n7 -u 250 -j3 m", { seed: 7, "max-steps": 250, skip: 3 }],
  ["-DA m -D B=2 -DF(x)=x -Ilib -I more", { define: ["A", "B=2", "F(x)=x"], include: ["lib", "more"] }],
  ["-DA=1 -DAB -UA m", { define: ["A=1", "AB", "-UA"] }],
  ["-f -l -E -A -a m", { fair: true, progress: true, "ignore-end-states": true, "ignore-assertions": true }],
  ["-f -1<x", { translate: ["-1<x"] }],
  ["-a --memory 1.5G --memory 1536M --timeout=0.5 m", { memory: 1.5 * 2 ** 30, timeout: 0.5 }],
  ["-DA=1 -DA -UA -DA=2 m", { define: ["A=1", "A", "-UA", "A=2"] }],
  ["-a --check a --check b m", { check: ["a", "b"] }],
  ["-m -run -q -c0 -Q2 -DMEMLIM=64 m", { "lose-messages": true, "max-errors": 0, timeout: 120, memory: 2 ** 26 }],
])("%s", (line, given) => {
  expect(request(line).given).toMatchObject(given);
});

test("buffer sizes have no effect", () => {
  expect(request("-a -m100 -w20 m").given["lose-messages"]).toBeUndefined();
});

test("-DNP=3 is the model's, not pan's", () => {
  expect(request("-run -DNP=3 m").given.progress).toBeUndefined();
  expect(request("-run -DNP m").given).toMatchObject({ progress: true, define: ["NP"] });
});

test("any name can be a model's", () => {
  expect(request("-a -- -a.pml").files).toEqual(["-a.pml"]);
  expect(request("-a 007").files).toEqual(["007"]);
});

test.each([
  ["-a --jsno m.pml", "unknown option --jsno; did you mean `--json`?"],
  ["-a -fair m.pml", "did you mean `--fair`?"],
  ["-Z m.pml", "unknown option -Z"],
  ["-a --fair=no m.pml", "--fair takes no value"],
  ["-a m.pml --check", "--check needs a value"],
  ["-a --check nothing m.pml", "choose from safety, acceptance, progress"],
  ["-a --threads 0 m.pml", '--threads needs a whole number from 1 up, not "0"'],
  ["-a --timeout soon m.pml", "--timeout needs"],
  ["-a --memory 12 m.pml", "--memory needs"],
  ["-a --store tiny m.pml", "--store needs exact, compact or bitstate"],
  ["-a --table-size 1M m.pml", "--table-size belongs to the bitstate store, not to the exact one"],
  ["-a --store compact --hashes 2 m.pml", "--hashes belongs to the bitstate store"],
  ["-a --store bitstate --hashes 17 m.pml", "--hashes needs a number from 1 to 16"],
  ["-a --store bitstate --table-size 1G --memory 64M m.pml", "no room in 64.0 MiB (--memory)"],
  ["-run -bitstate -w40 m.pml", "-w40 asks for a table of 128.0 GiB"],
  ["-run -bitstate -k0 m.pml", "-k needs a number from 1 to 16"],
  ["-run -k3 m.pml", "-k belongs to the bitstate store"],
  ["-a --swarm 3 m.pml", "--swarm needs a task and the number of tasks"],
  ["-a --swarm 0/4 m.pml", "--swarm needs a task from 1 to 4"],
  ["-a --swarm 5/4 m.pml", "--swarm needs a task from 1 to 4"],
  ["-a --swarm 1/4 --store exact m.pml", "--swarm belongs to the bitstate store"],
  ["-a --swarm 1/4 --shortest m.pml", "--shortest cannot go with a swarm"],
  ["-a --timeout 2 --timeout 5 m.pml", '--timeout is given twice, as "2" and as "5"'],
  ["-run -hc -bitstate m.pml", "--store is given twice"],
  ["-run -DMEMLIM=64 --memory 1G m.pml", "--memory is given twice"],
  ["-run -bitstate -w20 -w22 m.pml", "-w is given twice"],
  ["-run -bitstate -w20 --table-size 1M m.pml", "the size of the table is given twice"],
  ["-run -bitstate -k3 --hashes 2 m.pml", "the number of hashes is given twice"],
  ["-t1 -t2 m.pml", "-t is given twice"],
  ["-t2 -k other.trail m.pml", "the trail is given twice"],
  ["-a -DN=2 -DN=3 m.pml", "-DN=3 would override -DN=2"],
  ["-run -q -E m.pml", "is a rule for end states"],
  ["-a -V m.pml", "-V only prints the version"],
  ["-I -a m.pml", "-I needs a value"],
  ["-a -p m.pml", "-p (--steps) belongs to simulation"],
  ["-a -t m.pml", "-t (--replay) belongs to"],
  ["--fair m.pml", "--fair belongs to verification"],
  ["-a -f []p m.pml", "--ltl checks a formula"],
  ["-pp m.pml", "SPIN's option -pp"],
  ["-I m.pml", "-I takes m.pml as a folder"],
  ["-run -J m.pml", "pan's option -J"],
  ["-a", "no model is named"],
  ["-a .", "cannot read .: it is a folder"],
  ["-a absent.pml", "cannot read absent.pml: no such file"],
  ["-t m.pml", "there is no m.pml.trail"],
  ["-t -k m.pml m.pml", "m.pml: this is not a tspin trail"],
])("%s is refused", (line, message) => {
  const { status, stdout, stderr } = tspin(line.split(" "), { "m.pml": SAFE });
  expect(stderr).toContain(message);
  expect([status, stdout, stderr.split("\n").length]).toEqual([2, "", 2]);
});

test("the help names every option", () => {
  const { status, stdout } = tspin(["--help"]);
  expect(status).toBe(0);
  for (const [name] of OPTION_LIST) expect(stdout).toContain(`--${name} `);
});

test("-V prints the version", () => {
  expect(tspin(["-V"]).stdout).toMatch(/^tspin \d+\.\d+\.\d+\n$/);
});
