// Holds the source to docs/architecture.md.
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import { expect, test } from "vitest";

const layers = [...readFileSync("docs/architecture.md", "utf8").matchAll(/^\| `(\w+)\/` +\|/gm)].map((match) => match[1]);
const layerOf = (path) => relative("src", path).split(sep)[0];
const imports = readdirSync("src", { recursive: true })
  .map((name) => join("src", name))
  .filter((path) => /\.tsx?$/.test(path) && layers.includes(layerOf(path)))
  .flatMap((path) =>
    [...readFileSync(path, "utf8").matchAll(/(?:from |import\()"([^"]+)"/g)].map(([, target]) => ({ path, target })),
  );

test("the page lists every folder", () => {
  const folders = readdirSync("src", { withFileTypes: true }).filter((entry) => entry.isDirectory());
  expect(folders.map(({ name }) => name).sort()).toEqual(layers.toSorted());
});

test("a folder imports only from those listed before it", () => {
  const backwards = imports.filter(
    ({ path, target }) =>
      target.startsWith(".") &&
      !path.endsWith("retrace.ts") &&
      layers.indexOf(layerOf(join(dirname(path), target))) > layers.indexOf(layerOf(path)),
  );
  expect(backwards).toEqual([]);
});

test("only node/ and cli/ use Node's modules", () => {
  expect(imports.filter(({ path, target }) => target.startsWith("node:") && !["node", "cli"].includes(layerOf(path)))).toEqual(
    [],
  );
});
