import { expect, test } from "vitest";
import { modelOf } from "./support.js";

function withHidden(processes: string) {
  return modelOf(`hidden byte h; byte x, a[2]; chan c = [1] of { byte }; ${processes}`);
}

test.each([
  ["never read", "init { h = 1; h = 2 }"],
  ["only counted and printed", 'init { do :: h = h + 2; printf("%d", h / 2) od }'],
  ["set first in a d_step", "init { d_step { h = 0; do :: h < 2; a[h] = 1; h++ :: else; break od } }"],
  ["set first in an atomic that cannot block", "init { atomic { x == 0; h = x; if :: h > 0 :: else fi; x = h } }"],
  ["received first", "init { atomic { c?h; x = h } }"],
])("a hidden variable that is %s is scratch", (_, processes) => {
  expect(withHidden(processes)).toMatchObject({ scratch: [{ path: [{ name: "h" }] }], warnings: [] });
});

test.each([
  ["read in a later step", "init { h = 1; assert(h == 1) }"],
  ["set on only one path", "init { d_step { if :: x; h = 1 :: else fi; x = h } }"],
  ["updated before it is set", "init { d_step { h++; x = h } }"],
  ["live where an atomic can block", "init { atomic { h = 1; x == 1; x = h } }"],
  ["live where a d_step in an atomic can block", "init { atomic { h = 1; d_step { x == 1; x = h } } }"],
  ["live after a handshake", "chan r = [0] of { bit }; init { atomic { h = 1; if :: r!1 :: else fi; x = h } }"],
  ["used under provided", "active proctype p() provided (x == 0) { atomic { h = 1; x = 1; x = h } }"],
  ["used under priorities", "init { atomic { h = 1; x = h } } active proctype q() priority 2 { x == 1 }"],
  ["used under unless", "init { atomic { h = 1; x = h } unless { x == 1 } }"],
  ["an index in a printf", 'init { h = 5; printf("%d", a[h]) }'],
  ["a divisor in its own update", "init { h = 1; h = 1 / h }"],
  ["a guard of a bad index in a printf", 'init { h = 1; printf("%d", h && a[x]) }'],
  ["read by a formula", "init { h = 1 } ltl { [] (h == 0) }"],
  ["read by a claim", "init { h = 1 } never { h == 0 }"],
  ["read by an initialiser", "proctype w() { byte l = h; assert(l) } init { h = 1; run w() }"],
])("a hidden variable that is %s stays in the state", (_, processes) => {
  expect(withHidden(processes)).toMatchObject({ scratch: [], warnings: [{ code: "hidden-kept" }] });
});

test("writing one element of a hidden array does not make the others dead", () => {
  expect(modelOf("hidden byte h[2]; init { d_step { h[0] = 1; assert(h[1] == 0) } }").scratch).toEqual([]);
});
