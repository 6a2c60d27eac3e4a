// Holds the source to the tables of folders in docs/architecture.md.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import { expect, test } from "vitest";
import { stronglyConnectedComponents } from "../src/logic/components.js";

const rows = [...readFileSync("docs/architecture.md", "utf8").matchAll(/^\| `([\w/-]+)\/` +\|[^|]+\|([^|]+)\|$/gm)];
/** A folder within `promela/` names the others there without that prefix, and may import what `promela/` may. */
const allowed = new Map(rows.map(([, folder, list]) => [folder, [...list.matchAll(/`([\w-]+)`/g)].map(([, name]) => name)]));

const files = readdirSync("src", { recursive: true })
  .map((name) => join("src", name))
  .filter((path) => /(?<!\.d)\.tsx?$/.test(path));
const imports = files.flatMap((path) =>
  [...readFileSync(path, "utf8").matchAll(/(?:from |import\(|import )"([^"]+)"/g)].map(([, target]) => ({ path, target })),
);
const fileOf = ({ path, target }) =>
  [".ts", ".tsx"].map((ending) => join(dirname(path), target.replace(/\.js$/, ending))).find(existsSync);
const local = imports
  .filter(({ target }) => target.startsWith("."))
  .map((each) => [each.path, fileOf(each)])
  .filter(([, to]) => files.includes(to));
const foldersOf = (path) => relative("src", dirname(path)).split(sep);

test("the page lists every folder", () => {
  const within = (path) => readdirSync(path, { withFileTypes: true }).filter((entry) => entry.isDirectory());
  const folders = [...within("src").map(({ name }) => name), ...within("src/promela").map(({ name }) => `promela/${name}`)];
  expect(folders.sort()).toEqual([...allowed.keys()].sort());
});

test("a folder imports only from those listed for it", () => {
  const forbidden = local.filter(([from, to]) => {
    const [[top, inner], [targetTop, targetInner]] = [foldersOf(from), foldersOf(to)];
    if (top === "") return false;
    if (top !== targetTop) return !allowed.get(top).includes(targetTop);
    const isBetweenFolders = top === "promela" && inner && targetInner && inner !== targetInner;
    return isBetweenFolders && !allowed.get(`promela/${inner}`)?.includes(targetInner);
  });
  expect(forbidden).toEqual([]);
});

test("the engine imports no language", () => {
  const reached = new Set(["search", "store"]);
  for (const folder of reached) for (const next of allowed.get(folder)) reached.add(next);
  expect([...reached]).not.toContain("promela");
});

test("no files import each other in a cycle", () => {
  const targetsOf = (index) => local.filter(([from]) => from === files[index]).map(([, to]) => files.indexOf(to));
  const cycles = stronglyConnectedComponents(files.length, targetsOf).filter((members) => members.length > 1);
  expect(cycles.map((members) => members.map((index) => files[index]))).toEqual([]);
});

test("only node/ and cli/ use Node's modules", () => {
  expect(
    imports.filter(({ path, target }) => target.startsWith("node:") && !["node", "cli"].includes(foldersOf(path)[0])),
  ).toEqual([]);
});
