// Keeps the readers of the other languages out of a bundle. Each becomes a bundle of its own, which is loaded on first use.
import { readFileSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import { build } from "esbuild";

const READERS = resolve("src/verify/languages/readers.ts");
/** These have the classes that `instanceof` tests, so a reader must use the main bundle's. */
const SHARED = ["src/budget/budget.ts", "src/text/diagnostic.ts", "src/text/usage-error.ts"].map((path) => resolve(path));
const HANDOVER = 'globalThis[Symbol.for("tspin shared")]';

const sourceOf = (importer, path) => resolve(dirname(importer), path.replace(/\.js$/, ".ts"));
/** Such as `read-smv`. */
const bundleOf = (source) => `read-${basename(dirname(source))}`;
const SOURCES = [...readFileSync(READERS, "utf8").matchAll(/import\("([^"]+)"\)/g)].map(([, path]) => sourceOf(READERS, path));

/** A module with the exports of `source`, whose values it takes from an expression. */
function exportsFrom(source, expression) {
  const names = [...readFileSync(source, "utf8").matchAll(/^export (?:const|class|function\*?) (\w+)/gm)].map(([, name]) => name);
  return `export const { ${names} } = ${expression};`;
}

/** For the main bundle. `loading` gives the code that loads the bundle of a name, as an expression. */
export function lateReaders(loading) {
  const setup = (bundler) => {
    bundler.onResolve({ filter: /^\./ }, ({ importer, path, kind }) =>
      importer === READERS && kind === "dynamic-import"
        ? { path: bundleOf(sourceOf(importer, path)), namespace: "late" }
        : undefined,
    );
    bundler.onLoad({ filter: /./, namespace: "late" }, ({ path }) => ({
      contents: `${SHARED.map((source, index) => `import * as shared${index} from ${JSON.stringify(source)};`).join("")}
        ${HANDOVER} = [${SHARED.map((_, index) => `shared${index}`)}];
        ${exportsFrom(
          SOURCES.find((source) => bundleOf(source) === path),
          loading(path),
        )}`,
      resolveDir: resolve("."),
    }));
  };
  return { name: "late readers", setup };
}

export async function buildReaders(options) {
  const setup = (bundler) =>
    bundler.onLoad({ filter: /\.ts$/ }, ({ path }) =>
      SHARED.includes(path) ? { contents: exportsFrom(path, `${HANDOVER}[${SHARED.indexOf(path)}]`), loader: "js" } : undefined,
    );
  const entryPoints = Object.fromEntries(SOURCES.map((source) => [bundleOf(source), source]));
  await build({ ...options, entryPoints, plugins: [{ name: "shared classes", setup }] });
}
