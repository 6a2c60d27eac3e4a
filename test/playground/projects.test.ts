// The playground's handling of files, macros and links, which needs no browser.
import fc from "fast-check";
import { expect, test } from "vitest";
import { diagnose } from "../../src/playground/engine/jobs.js";
import { definesIn, macrosText } from "../../src/playground/macros.js";
import { fragmentOf, readFragment } from "../../src/playground/models/link.js";
import { arrangePicked } from "../../src/playground/models/picked-files.js";
import { BLANK, projectOf } from "../../src/playground/project.js";
import { bytesOf, fileOf } from "../../src/playground/project-file.js";
import { readProject } from "../../src/playground/project-format.js";

const SEEDED = { seed: 1, numRuns: 100 };
const pathsOf = ({ files }) => files.map(({ path }) => path);

test("any bytes come back from a link as they were", async () => {
  const text = fc.string({ unit: "binary" }).map((each) => new TextEncoder().encode(`\uFEFF${each}\r\n`));
  const roundTrip = fc.asyncProperty(fc.oneof(fc.uint8Array(), text), async (bytes) => {
    const { project } = await readFragment(await fragmentOf({ name: "m", project: projectOf([fileOf("m.pml", bytes)]) }));
    expect([...bytesOf(project.files[0])]).toEqual([...bytes]);
  });
  await fc.assert(roundTrip, SEEDED);
});

test("any macros come back from their field as they were", () => {
  const defines = fc.array(fc.string().map((value) => `N=${value}`));
  fc.assert(
    fc.property(defines, (given) => void expect(definesIn(macrosText(given))).toEqual(given)),
    SEEDED,
  );
});

test("a macro that nothing reads draws a warning", () => {
  const project = { ...projectOf([{ path: "m.pml", text: "init { assert(N < 3) }" }]), defines: ["N=2", "LIMIT=5"] };
  const message = "nothing reads the macro `LIMIT`, so its value has no effect";
  return expect(diagnose({ project })).resolves.toMatchObject([{ severity: "warning", field: "macros", message }]);
});

test("a quote that is still open ends with the field", () => {
  expect(definesIn("-DN=3 F(x)=x 'OK=x < 2")).toEqual(["N=3", "F(x)=x", "OK=x < 2"]);
});

test("picked files that include each other make one model, and no file is dropped", () => {
  const picked = Object.entries({ "a.h": '#include "b.h"', "b.h": '#include "a.h"', "m.pml": "" }).map(([path, text]) => ({
    path,
    text,
  }));
  expect(arrangePicked(picked, BLANK.project).added.map(pathsOf)).toEqual([["m.pml"], ["a.h", "b.h"]]);
});

test("a picked file neither replaces nor hides one that the open model has", () => {
  const files = [
    { path: "m.pml", text: '#include "a.h"' },
    { path: "lib/a.h", text: "bit old" },
  ];
  const open = { ...projectOf(files), includePaths: ["lib"] };
  const arranged = arrangePicked([{ path: "a.h", text: "bit picked" }], open);
  expect([arranged.open, arranged.added.map(pathsOf)]).toEqual([open, [["a.h"]]]);
});

test.each([
  null,
  { files: [] },
  { files: [{ path: "m.pml" }] },
  { files: [{ path: "m.pml", base64: "A" }] },
  { files: [...BLANK.project.files, ...BLANK.project.files] },
  { ...BLANK.project, fairness: "some" },
])("%j is no project", (json) => {
  expect(() => readProject(json)).toThrow("is not valid");
});
