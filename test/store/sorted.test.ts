// Sorted runs beside plain sets.
import { expect, test } from "vitest";
import { Budget } from "../../src/budget/budget.js";
import { seededRandom } from "../../src/lts/random.js";
import { compareKeys, pagesBetween, statesIn } from "../../src/store/sorted/page.js";
import { Workspace } from "../../src/store/sorted/workspace.js";
import { seedsFor } from "../effort.js";

const EXTREMES = [0, -1, 1, 0x7fff_ffff, -0x8000_0000];

function newWorkspace(pageBytes) {
  const pages = [];
  const storage = { put: (bytes) => pages.push(bytes.slice()) - 1, get: ({ place }, into) => into.set(pages[place]) };
  return new Workspace({ pageBytes, sortBytes: 2 ** 15 }, storage);
}

/** Small pages make many, and large ones fill their dictionary. */
const WORKSPACES = [2 ** 12, 2 ** 18].map(newWorkspace);

/** Each word of a state is constant, extreme, small or anything. A state always has the same depth. */
function randomRecords(below, words) {
  const kinds = Array.from({ length: words }, () => below(words > 4 ? 12 : 4));
  const draws = [() => EXTREMES[below(5)], () => below(40) << 7, () => (below(2 ** 16) << 16) | below(2 ** 16)];
  const depths = [3, 300, 2 ** 30][below(3)];
  return () => {
    const state = kinds.map((kind) => draws[kind]?.() ?? -1);
    return [...state, state.reduce((hash, word) => Math.imul(hash ^ word, 0x9e3779b1) >>> 1, 1) % depths];
  };
}

function recordsOf(workspace, selection) {
  const found = [];
  for (const batch of workspace.read(selection))
    for (let at = 0; at < batch.length; at += selection.words + 1)
      found.push(batch.subarray(at, at + selection.words + 1).join());
  return found;
}

test.each([1, 2, 3, 4, 5, 8, 32, 33, 70])("runs of %i words unite, exclude and bound as sets do", (words) => {
  let kept = 0;
  for (const seed of seedsFor(6, 200)) {
    const below = seededRandom(seed * words);
    const workspace = WORKSPACES[seed % 2];
    const draw = randomRecords(below, words);
    const all = Array.from({ length: 1 + below(seed % 6 === 1 ? 40_000 / words : 600) }, draw);
    const some = () => Array.from({ length: below(all.length + 1) >> below(4) }, () => all[below(all.length)]);
    const runOf = (records) => {
      const gatherer = workspace.gather(words);
      gatherer.add(Int32Array.from(records.flat()), records.length, words + 1);
      return new Budget().finish(workspace.merge({ words, inputs: gatherer.finish() }));
    };
    const [inputs, excluded] = [1 + below(7), below(3)].map((length) => Array.from({ length }, some));
    const [from, to] = [0, 1].map(() => (below(2) ? (below(2) ? draw() : all[below(all.length)]).slice(0, words) : undefined));

    const known = new Set(excluded.flat());
    const isWanted = (record) =>
      !known.has(record) && !(from && compareKeys(from, record) > 0) && !(to && compareKeys(to, record) <= 0);
    const knownTexts = new Set([...known].map(String));
    const wanted = [...new Set(inputs.flat().filter(isWanted).sort(compareKeys).map(String))].filter(
      (own) => !knownTexts.has(own),
    );

    const runs = (sets) => sets.map((records) => pagesBetween(runOf(records), from, to));
    const selection = { words, inputs: runs(inputs), excluded: runs(excluded), from, to };
    expect(recordsOf(workspace, selection).join(" "), `seed ${seed}`).toBe(wanted.join(" "));
    const merged = new Budget().finish(workspace.merge(selection));
    expect([statesIn(merged), recordsOf(workspace, { words, inputs: [merged] }).join(" ")]).toEqual([
      wanted.length,
      wanted.join(" "),
    ]);
    kept += wanted.length;
  }
  expect(kept).toBeGreaterThan(20);
});

test("a page ends when its dictionary is full", () => {
  const [, workspace] = WORKSPACES;
  const below = seededRandom(1);
  const states = Array.from({ length: 40_000 }, (_, index) => [index, (below(2 ** 16) << 16) | below(2 ** 16)]);
  const appender = workspace.append(2);
  for (const state of states) appender.add(Int32Array.from(state));
  const run = appender.finish();
  expect(run[0].bytes).toBeLessThan(0.9 * 2 ** 18);
  expect(recordsOf(workspace, { words: 2, inputs: [run] }).join(" ")).toBe(states.map((state) => `${state},0`).join(" "));
});

test("a state out of order is never written", () => {
  for (const second of [5, 4]) {
    const appender = WORKSPACES[0].append(1);
    appender.add(Int32Array.of(5));
    expect(() => appender.add(Int32Array.of(second))).toThrow(WebAssembly.RuntimeError);
  }
});
