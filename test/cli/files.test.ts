// No command loses a file: not another model's trail, and not one of its own inputs.
import { execFile } from "node:child_process";
import { linkSync, renameSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { Scratch, TSPIN } from "./tspin.js";

const PASSES = "init { skip }";
const fails = (mark) => `byte x; init { x = ${mark}; assert(x == 0) }\nltl zero { [] (x == 0) }`;
const run = (folder, line, input) => folder.tspin(line.split(" "), { input });
const link = (folder, name, target) => symlinkSync(target, join(folder.path, name));
const trailsIn = (folder) => folder.files().filter((name) => name.endsWith(".trail"));
const shows = (mark) => ({ status: 1, stdout: expect.stringContaining(`x = ${mark}`) });

/** As tspin 0.1.0 wrote it for `init { assert(false) }`. */
const RELEASED = `{"format":"tspin trail","version":1,"fingerprint":"7abb0bbd0c227747","check":"safety","options":{"includePaths":[]},"steps":[
[0,0]
]}
`;

describe("models that share a folder", () => {
  test.each([
    ["alice/lock.pml", "bob/lock.pml"],
    ["leader1", "leader"],
    ["m.2", "m"],
    ["m.kept", "m"],
  ])("the trail of %s outlives a pass and a failure of %s", (first, second) => {
    const folder = new Scratch({ [first]: fails(11), [second]: PASSES });
    run(folder, `-a ${first}`);
    expect(run(folder, `-a ${second}`).status).toBe(0);
    expect(run(folder, `-t ${second}`).status).toBe(2);
    folder.write(second, fails(22));
    run(folder, `-run -e ${second}`);
    run(folder, `-a ${second}`);
    expect(run(folder, `-t ${first}`)).toMatchObject(shows(11));
    expect(run(folder, `-t ${second}`)).toMatchObject(shows(22));
  });

  test("the printed commands keep working, and each model clears only its own trails", () => {
    const folder = new Scratch({ "alice/m": fails(11), "bob/m": fails(22) });
    const commands = [...run(folder, "-a alice/m").stdout.matchAll(/Replay it: tspin (.*)/g)].map(([, line]) => line);
    expect(commands).toEqual(["-t alice/m", "-t2 alice/m"]);
    expect(run(folder, "-a bob/m").stderr).toContain("moved the earlier m.trail to m.kept.trail");
    for (const command of commands) expect(run(folder, command)).toMatchObject(shows(11));
    folder.write("alice/m", PASSES);
    run(folder, "-a ./bob/../alice/m");
    expect(trailsIn(folder)).toEqual(["m.2.trail", "m.trail"]);
  });

  test("equal texts with different macros keep their own", () => {
    const folder = new Scratch({ "alice/m": fails("N"), "bob/m": fails("N") });
    run(folder, "-a -DN=11 alice/m");
    run(folder, "-a -DN=22 bob/m");
    expect(run(folder, "-t alice/m")).toMatchObject(shows(11));
  });

  test("simulations lose neither another model's run nor a verification's", () => {
    const folder = new Scratch({ "alice/m": fails(11), "bob/m": fails(22) });
    for (const line of ["-a --check safety alice/m", "alice/m", "bob/m", "alice/m", "bob/m"]) run(folder, line);
    expect(trailsIn(folder)).toHaveLength(3);
    expect(run(folder, "-t alice/m")).toMatchObject(shows(11));
    expect(folder.read("m.kept.trail")).not.toContain("simulated");
  });

  test("verifications at the same time all keep their trails", async () => {
    const marks = [11, 22, 33, 44];
    const folder = new Scratch(Object.fromEntries(marks.map((mark) => [`${mark}/m`, fails(mark)])));
    const start = (mark) =>
      new Promise((done) => execFile(process.execPath, [TSPIN, "-a", `${mark}/m`], { cwd: folder.path }, done));
    await Promise.all(marks.map(start));
    for (const mark of marks) expect(run(folder, `-t ${mark}/m`)).toMatchObject(shows(mark));
  });

  test("a trail of the release names no model, so it is never removed, and it replays from aside", () => {
    const folder = new Scratch({ "alice/m": "init { assert(false) }", m: PASSES, "m.trail": RELEASED });
    run(folder, "-a m");
    folder.write("m", fails(22));
    run(folder, "-a m");
    expect(folder.read("m.kept.trail")).toBe(RELEASED);
    expect(run(folder, "-t alice/m")).toMatchObject({ status: 1, stdout: expect.stringContaining("assert(false)") });
  });
});

test("any other file in the way is moved aside, and so is a link, without its target", () => {
  const folder = new Scratch({ m: fails(11), "m.trail": "notes", "m.kept.trail": "older notes" });
  link(folder, "m.2.trail", "m");
  run(folder, "-a m");
  run(folder, "-a m");
  expect(["m.kept.trail", "m.kept2.trail", "m.2.kept.trail", "m"].map((name) => folder.read(name))).toEqual([
    "older notes",
    "notes",
    fails(11),
    fails(11),
  ]);
});

test("a project that has moved still owns its trails", () => {
  const folder = new Scratch({ "old/m": fails(11) });
  run(folder, "-a --trail-folder old/trails old/m");
  renameSync(join(folder.path, "old"), join(folder.path, "new"));
  run(folder, "-a -A --check safety --trail-folder new/trails new/m");
  expect(folder.has("new/trails/m.trail")).toBe(false);
});

test("a run that branches from a trail does not replace it", () => {
  const folder = new Scratch({ m: fails(11) });
  run(folder, "-i m", "1\ns mine.trail\nq\n");
  const saved = folder.read("mine.trail");
  run(folder, "-t -i -k mine.trail m", "b\ns mine.trail\nq\n");
  expect(folder.read("mine.kept.trail")).toBe(saved);
});

test.each(["-a", "-n1"])("--trail-folder with %s", (mode) => {
  const folder = new Scratch({ m: fails(11) });
  expect(run(folder, `${mode} --trail-folder out/trails m`).stdout).toContain("tspin -t --trail-folder out/trails m");
  expect(folder.files()).toEqual(["m", "out"]);
  expect(run(folder, "-t --trail-folder out/trails m")).toMatchObject(shows(11));
});

test.each([
  ["-a x.html --html ./x.html", "would overwrite the input x.html"],
  ["x.html --html x.html", "would overwrite the input x.html"],
  ["-a m --html soft.html", "would overwrite the input m"],
  ["-a m --html hard.html", "would overwrite the input m"],
  ["-a x.html --html here/x.html", "would overwrite the input x.html"],
  ["-a includes --html x.html", "would overwrite the input x.html"],
  ["-a m -N claim.html --html claim.html", "would overwrite the input claim.html"],
  ["-t -k trail.html m --html trail.html", "would overwrite the input trail.html"],
  ["--graph process x.dot --output x.dot", "would overwrite the input x.dot"],
  ["-a m --html dangling.html", "has the name of a trail of m"],
  ["-a m -N m.2.trail", "has the name of a trail of m"],
  ["-a m --html new.html --trail-folder new.html", "both name new.html"],
  ["-a m --trail-folder m", "cannot make the --trail-folder m"],
])("%s is refused", (line, message) => {
  const claim = "never { skip }";
  const files = { m: fails(1), "x.html": fails(2), "x.dot": fails(3), includes: '#include "x.html"' };
  const folder = new Scratch({ ...files, "claim.html": claim, "m.2.trail": claim, "trail.html": RELEASED });
  link(folder, "soft.html", "m");
  link(folder, "here", ".");
  link(folder, "dangling.html", "m.trail");
  linkSync(join(folder.path, "m"), join(folder.path, "hard.html"));
  const before = folder.files();
  expect(run(folder, line)).toMatchObject({ status: 2, stdout: "", stderr: expect.stringContaining(message) });
  expect(folder.files()).toEqual(before);
  for (const [name, text] of Object.entries(files)) expect(folder.read(name)).toBe(text);
});

test("a trail that is written in several chunks replays", () => {
  const folder = new Scratch({ m: "int x; init { do :: x < 70000 -> x++ :: else -> assert(false) od }" });
  run(folder, "-a m");
  expect(JSON.parse(folder.read("m.trail")).steps).toHaveLength(140_002);
  expect(run(folder, "-t -T -j140002 m")).toMatchObject(shows(70_000));
});
