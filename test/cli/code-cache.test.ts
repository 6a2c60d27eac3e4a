import { spawnSync } from "node:child_process";
import { cpSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { Scratch, TSPIN } from "./tspin.js";

/** An installation with no cache. A file in the place of a folder keeps even root from writing there. */
function install(blocked: readonly string[] = []) {
  const folder = new Scratch({ ...Object.fromEntries(blocked.map((name) => [name, ""])), "tmp/other": "" });
  const at = (name) => join(folder.path, name);
  for (const name of ["bin/tspin.cjs", "dist/launch.cjs", "dist/cli.cjs"]) cpSync(join(dirname(TSPIN), "..", name), at(name));
  const env = { XDG_CACHE_HOME: at("home"), TMPDIR: at("tmp"), TEMP: at("tmp") };
  /** Starts tspin, and gives the caches that exist afterwards. One that was not accepted is replaced by a new file. */
  const start = (expected = /^tspin \d/) => {
    const outcome = spawnSync(process.execPath, [at("bin/tspin.cjs"), "--version"], { env, encoding: "utf8" });
    expect(outcome).toMatchObject({ status: 0, stdout: expect.stringMatching(expected), stderr: "" });
    const names = readdirSync(folder.path, { recursive: true }).filter((name) => name.includes(".cache"));
    return names.map((name) => ({ name, inode: statSync(at(name)).ino }));
  };
  const edit = (name, change) => writeFileSync(at(name), change(readFileSync(at(name), "latin1")), "latin1");
  return { start, edit };
}

test.each([
  [/^dist/, []],
  [/^home/, ["dist/cache"]],
  [/^tmp/, ["dist/cache", "home"]],
])("the first start makes a cache in %s, and the next uses it", (place, blocked) => {
  const { start } = install(blocked);
  const caches = start();
  expect(caches).toMatchObject([{ name: expect.stringMatching(place) }]);
  expect(start()).toEqual(caches);
});

test("tspin starts where no cache can be written", () => {
  expect(install(["dist/cache", "home", `tmp/tspin-${process.getuid?.() ?? "cache"}`]).start()).toEqual([]);
});

test.each([
  ["of another Node executable", (text) => text.replace(/,\d+,/, ",1,")],
  ["that is cut short", (text) => text.slice(0, text.length / 2)],
  ["that is damaged", (text) => text.slice(0, 5000) + "\xff".repeat(5000) + text.slice(10_000)],
])("a cache %s is replaced", (_name, change) => {
  const { start, edit } = install();
  const [{ name, inode }] = start();
  edit(name, change);
  expect(start()[0].inode).not.toBe(inode);
});

test("the cache of another bundle of the same length is not used", () => {
  const { start, edit } = install();
  start();
  edit("dist/cli.cjs", (text) => text.replaceAll("`tspin $", "`TSPIN $"));
  start(/^TSPIN \d/);
});
