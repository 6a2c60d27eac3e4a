import { expect, test } from "vitest";
import { verify } from "../../src/index.js";

async function stepsOf(text: string) {
  const { checks } = await verify({ path: "m.pml", text });
  return checks[0].story?.excerpt() ?? [];
}

test.each([
  ['"%d %u %x %X %o", -3, -1, 255, 255, 8', "-3 4294967295 ff FF 10"],
  ['"[%4d][%-4d][%04d][%+d][%.3d]", 1, 2, -3, 4, 5', "[   1][2   ][-003][+4][005]"],
  ['"%c%2c %e %e 100%%", 65, 66, red, 9', "A B red 9 100%"],
  ['"%s %d %d", 1', "%s 1 %d"],
])("printf(%s)", async (args, output) => {
  const [step] = await stepsOf(`mtype = { red }; init { printf(${args}); assert(false) }`);
  expect(step.output).toBe(output);
});

test("changes name each cell, in arrays of structures and of every width", async () => {
  const [step] =
    await stepsOf(`mtype = { red }; typedef T { short s[3]; mtype m }; T t[2]; byte wide[100]; unsigned u : 3; int i[9];
    chan c = [1] of { bit }; chan alias;
    init { d_step { t[1].s[2] = -5; t[0].m = red; wide[97] = 1; u = 7; i[8] = -1; i[0] = 0; alias = c }; assert(false) }`);
  const changes = step.changes.map(({ name, value }) => `${name}=${value}`);
  expect(changes).toEqual(["t[1].s[2]=-5", "t[0].m=red", "wide[97]=1", "u=7", "i[8]=-1", "alias=c"]);
});

test("a new process shows the locals that are not zero", async () => {
  const [step] = await stepsOf("proctype P(short a, b) { assert(false) } init { run P(0, 4) }");
  expect(step.changes).toEqual([{ name: "b", value: "4", owner: { pid: 1, proctype: "P" } }]);
});
