import { describe, expect, test } from "vitest";
import type { Expression, Initialiser, Variable } from "../../src/promela/model/model.js";
import { allTransitions } from "../../src/promela/model/traverse.js";
import { modelOf } from "./support.js";

const nameOf = ({ path }: Variable): string => path.map(({ name, length }) => (length ? `${name}[${length}]` : name)).join(".");
const numberOf = (value: Expression): number | string => (value.kind === "constant" ? value.value : value.kind);
const summary = ({ variable, values, cyclic }: Initialiser): unknown[] => [nameOf(variable), values.map(numberOf), cyclic];
const actionsOf = (text: string) => allTransitions(modelOf(text).proctypes[0].locations).map(({ action }) => action);

describe("variables", () => {
  test("a structure becomes one variable per scalar field", () => {
    const { variables } = modelOf(
      "typedef In { short b[3]; bit c } typedef Out { In i[2]; unsigned u : 5 } Out o[4]; init { skip }",
    );
    expect(variables.map((variable) => [nameOf(variable), variable.cells, variable.type.bits])).toEqual([
      ["o[4].i[2].b[3]", 24, 16],
      ["o[4].i[2].c", 8, 1],
      ["o[4].u", 4, 5],
    ]);
  });

  test("an element of a bit array and a lone bit field keep 8 bits", () => {
    const model = modelOf("bit one; bool many[1]; chan lone = [1] of { bit }; chan pair = [1] of { bit, bool }; init { skip }");
    expect(model.variables.slice(0, 2).map(({ type }) => type.bits)).toEqual([1, 8]);
    expect(model.channelTypes.map(({ fields }) => fields.map(({ bits }) => bits))).toEqual([[8], [1, 1]]);
  });

  test("sizes are constant expressions", () => {
    const model = modelOf("mtype = { two, one }; byte a[two * (7 / 2) - (1 << 1)]; active [5 % 3] proctype p() { skip }");
    expect(model.variables[0].cells).toBe(4);
    expect(model.initialProcesses).toHaveLength(2);
  });

  test("an inner declaration shadows an outer one only inside its braces", () => {
    const targets = actionsOf("byte x; init { { byte x; x = 1 }; x = 2 }").flatMap((action) =>
      action.kind === "assign" ? [action.target.variable.owner] : [],
    );
    expect(targets).toEqual([0, undefined]);
  });

  test("each expansion of an inline has its own locals", () => {
    expect(modelOf("inline f() { byte t } init { f(); f() }").proctypes[0].locals.variables).toHaveLength(2);
  });

  test("loops over channels share a counter within one pair of braces", () => {
    const model = modelOf(
      "chan c = [1] of { byte }; byte x; init { for (x in c) { skip }; for (x in c) { for (x in c) { skip } } }",
    );
    expect(model.proctypes[0].locals.variables).toHaveLength(2);
  });
});

describe("initial values", () => {
  test("a list is cut to the array, and repeats for each element of a structure", () => {
    const { globals } = modelOf(
      "byte a[2] = { 1, 2, 3 }; typedef T { byte b[3] = { 4, 5 }; byte c = 6; byte d } T t[2]; init { skip }",
    );
    expect(globals.initialisers.map(summary)).toEqual([
      ["a[2]", [1, 2], false],
      ["t[2].b[3]", [4, 5, 5], true],
      ["t[2].c", [6], false],
    ]);
  });

  test("a late structure has its defaults from the start, and its step resets all but its channels", () => {
    const text = "typedef T { byte a = 3; byte b; chan c = [1] of { bit } } init { skip; T t; byte late = 4 }";
    const { locals } = modelOf(text).proctypes[0];
    expect(locals.initialisers.map(summary)).toEqual([["t.a", [3], false]]);
    expect(locals.channels).toHaveLength(1);
    expect(actionsOf(text).flatMap((action) => (action.kind === "initialise" ? action.initialisers.map(summary) : []))).toEqual([
      ["t.a", [3], false],
      ["t.b", [0], false],
      ["late", [4], false],
    ]);
  });
});

test("plain global channels come before those in structures, which go element by element", () => {
  const { globals } = modelOf(
    "typedef T { chan a = [1] of { bit }; chan b = [1] of { bit } } T t[2]; chan c = [0] of { bit }; init { skip }",
  );
  expect(globals.channels.map(({ variable, cell }) => `${nameOf(variable)} ${cell}`)).toEqual([
    "c 0",
    "t[2].a 0",
    "t[2].b 0",
    "t[2].a 1",
    "t[2].b 1",
  ]);
});

test("mtype names are numbered backwards, and each subtype starts again", () => {
  const [print] = actionsOf(
    'mtype = { a, b, c }; mtype = { d, e }; mtype:fruit = { fig, pear }; init { printf("", a, c, d, fig) }',
  );
  const args = print.kind === "print" ? print.args : [];
  expect(args.map(({ value }) => numberOf(value))).toEqual([3, 1, 5, 2]);
  expect(args[0].symbols).toEqual(["c", "b", "a", "e", "d"]);
  expect(args[3].symbols).toEqual(["pear", "fig"]);
});

test("structures are flattened in messages and in run", () => {
  const text =
    "typedef T { byte a; byte b[2] } chan c = [1] of { T, bit }; init { T t; c!t,1; c?t,_; run w(t, 1) } proctype w(T t; bit b) { skip }";
  const [send, receive, run] = actionsOf(text);
  expect(send).toHaveProperty("values.length", 4);
  expect(receive).toMatchObject({ patterns: [{ kind: "store" }, { kind: "store" }, { kind: "store" }, { kind: "ignore" }] });
  expect(run).toHaveProperty("values.0.args.length", 4);
  expect(modelOf(text).proctypes[1].parameters).toHaveLength(4);
});

test("predefined names become their own actions and expressions", () => {
  expect(actionsOf("init { _ = _nr_pr; _priority = _priority + 1 }")).toMatchObject([
    { kind: "evaluate", values: [{ kind: "process-count" }] },
    { kind: "set-priority", pid: { kind: "pid" }, priority: { left: { kind: "priority", pid: { kind: "pid" } } } },
    { kind: "exit" },
  ]);
});

test("a remote `_pid` reads a constant local", () => {
  const { locals } = modelOf("active proctype p() { skip } ltl { p:_pid == 0 && p:_priority == 1 }").proctypes[0];
  expect(locals.initialisers.map(summary)).toEqual([["_pid", ["pid"], false]]);
});
