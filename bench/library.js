// One call of the library, in a process of its own. Prints the seconds that the call took.
import { readFileSync } from "node:fs";
import { parseTrail, replay, simulate, verify } from "../dist/index.js";

const [path, name, options] = process.argv.slice(2);
const source = { path, text: readFileSync(path, "utf8") };
const start = performance.now();
await { verify, simulate, replay }[name](
  source,
  name === "replay" ? parseTrail(readFileSync(`${path}.trail`, "utf8")) : JSON.parse(options),
);
console.log((performance.now() - start) / 1000);
