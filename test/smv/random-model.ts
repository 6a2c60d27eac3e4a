// Random SMV models that NuSMV accepts, but for a few whose values can leave their ranges.
import { seededRandom } from "../../src/lts/random.js";

const DECLARATIONS = {
  boolean: ["boolean"],
  integer: ["0..2", "0..3", "-2..2", "{-1, 2, 5}"],
  symbolic: ["{red, green}", "{red, green, blue}", "{blue, 1, red}"],
  unsigned: ["word[2]"],
  signed: ["signed word[2]"],
};

function valuesOf(declaration) {
  if (declaration.startsWith("{")) return declaration.slice(1, -1).split(", ");
  const [low, high] = declaration.split("..").map(Number);
  return Array.from({ length: high - low + 1 }, (_, offset) => String(low + offset));
}

export function randomModel(seed, { mostVariables = 4 } = {}) {
  const random = seededRandom(seed);
  const pick = (list) => list[random(list.length)];
  const oneOf = (...makers) => pick(makers)();
  const some = (most, make) => Array.from({ length: random(most + 1) }, make);
  const declare = (name) => {
    const kind = pick(["boolean", "boolean", "integer", "integer", "symbolic", "unsigned", "signed"]);
    return { name, kind, declaration: pick(DECLARATIONS[kind]) };
  };
  const variables = Array.from({ length: 2 + random(mostVariables - 1) }, (_, index) => declare(`v${index}`));
  const inputs = some(1, () => declare("i"));
  const frozen = random(5) === 0 ? [declare("f")] : [];
  const state = [...variables, ...frozen];
  const nextOf = (list) => list.map((variable) => ({ ...variable, name: `next(${variable.name})` }));

  const expression = (kind, scope, depth) => {
    const sub = (own = kind) => expression(own, scope, depth - 1);
    const own = scope.filter((variable) => variable.kind === kind);
    const infix =
      (operators, operand = kind) =>
      () =>
        `(${sub(operand)} ${pick(operators.split(" "))} ${sub(operand)})`;
    const test = () => {
      const variable = pick(scope);
      if (variable.kind === "boolean") return variable.name;
      if (variable.kind !== "symbolic")
        return `${variable.name} ${pick(["=", "<", ">=", "!="])} ${expression(variable.kind, scope, 0)}`;
      const value = () => pick(valuesOf(variable.declaration));
      return random(3) ? `${variable.name} = ${value()}` : `${variable.name} in {${value()}, ${value()}}`;
    };
    if (depth <= 0 || random(4) === 0) {
      if (kind === "boolean") return scope.length > 0 ? `(${test()})` : pick(["TRUE", "FALSE"]);
      if (own.length > 0 && random(3) > 0) return pick(own).name;
      return kind === "integer" ? String(random(6) - 2) : `0${kind[0]}b2_${random(2)}${random(2)}`;
    }
    const choice = () =>
      random(2) ? `(${sub("boolean")} ? ${sub()} : ${sub()})` : `case ${sub("boolean")} : ${sub()}; TRUE : ${sub()}; esac`;
    if (kind === "boolean") {
      const unbracketed = () =>
        `(${sub()} ${pick(["&", "|", "->", "<->", "xor"])} ${sub()} ${pick(["&", "|", "->", "xnor"])} !${sub()})`;
      return oneOf(
        infix("& | -> <-> xor"),
        unbracketed,
        () => `!${sub()}`,
        infix("= < <= > !=", pick(["integer", "unsigned", "signed"])),
        choice,
      );
    }
    if (kind === "integer") {
      const divided = () => `(${sub()} ${pick(["/", "mod"])} ${pick(["2", "3", "-2", `(abs(${sub()}) + 1)`])})`;
      const counted = () => `count(${sub("boolean")}, ${sub("boolean")})`;
      return oneOf(
        infix("+ - *"),
        divided,
        counted,
        () => `${pick(["min", "max"])}(${sub()}, ${sub()})`,
        () => `toint(${sub("unsigned")})`,
        choice,
      );
    }
    const other = kind === "signed" ? "unsigned" : "signed";
    return oneOf(
      infix("+ - * & | xor"),
      () => `(${pick(["!", "- "])}${sub()})`,
      () => `(${sub()} ${pick(["/", "mod"])} (${sub()} | 0${kind[0]}b2_01))`,
      () => `(${sub()} ${pick(["<<", ">>"])} ${random(3)})`,
      () => `${kind}(${sub(other)})`,
      () => `resize(extend(${sub()}, 2) * 0${kind[0]}d4_3, 2)`,
      () => `${kind}(signed((${sub()} :: ${sub(other)})[2:1]))`.replace(/^signed\((.*)\)$/, "$1"),
      choice,
    );
  };
  const condition = (scope, depth = 1) => expression("boolean", scope, depth);

  const valueFor = (variable, scope) => {
    const { kind, declaration } = variable;
    if (kind === "boolean") return random(4) ? condition(scope, 2) : "{TRUE, FALSE}";
    if (kind.endsWith("signed")) return expression(kind, scope, 2);
    const values = valuesOf(declaration);
    const alike = scope.filter((other) => other.declaration === declaration).map(({ name }) => name);
    const member = () => pick([...values, ...alike, ...alike]);
    const calculated = () => {
      if (!declaration.includes("..")) return member();
      const value = expression(kind, scope, 2);
      return random(20) === 0 ? value : `abs(${value}) mod ${values.length} + ${values[0]}`;
    };
    const leaf = () => oneOf(member, () => `{${member()}, ${member()}}`, calculated);
    return scope.length === 0
      ? leaf()
      : `case ${some(2, () => `${condition(scope)} : ${leaf()}; `).join("")}TRUE : ${leaf()}; esac`;
  };

  const formula = (prefixes, infix, scope, depth) => {
    const sub = () => formula(prefixes, infix, scope, depth - 1);
    if (depth === 0 || random(6) === 0) return condition(scope, 0);
    const prefixed = () => `${pick(prefixes)} ${sub()}`;
    return `(${oneOf(
      prefixed,
      prefixed,
      () => infix(sub),
      () => `${prefixed()} ${pick(["&", "|", "->", "<->"])} ${sub()}`,
    )})`;
  };
  const ctl = () =>
    formula(
      ["!", "AG", "AF", "AX", "EG", "EF", "EX", "EBF 1..2", "ABF 0..2", "EBG 1..3", "ABG 2..3"],
      (sub) => `${pick(["A", "E"])} [${sub()} ${pick(["U", "U", "BU 1..2"])} ${sub()}]`,
      state,
      3,
    );
  const ltl = () =>
    formula(
      ["!", "G", "G", "F", "F", "X", "Y", "Z", "H", "O"],
      (sub) => `${sub()} ${pick(["U", "V", "S", "T"])} ${sub()}`,
      random(4) ? state : step,
      3,
    );

  const step = [...state, ...inputs];
  const processes = random(4) === 0 ? ["p", "q"] : [];
  const readableBy = (index) => [...step, ...(random(5) || processes.length ? [] : nextOf(variables.slice(0, index)))];
  const nexts = () =>
    variables.flatMap((variable, index) =>
      random(processes.length > 0 ? 2 : 5) ? [`next(${variable.name}) := ${valueFor(variable, readableBy(index))};`] : [],
    );
  const rarely = (odds, make) => (random(odds) === 0 ? [make()] : []);
  const declared = (section, list) => list.map(({ name, declaration }) => `${section} ${name} : ${declaration};`);
  const parameters = step.map(({ name }) => name).join(", ");
  const derived = rarely(4, () => declare("d"));
  return [
    "MODULE main",
    ...declared("VAR", [...variables, ...derived]),
    ...declared("IVAR", inputs),
    ...declared("FROZENVAR", frozen),
    ...processes.map((name) => `VAR ${name} : process ${name}_module(${parameters});`),
    "ASSIGN",
    ...state.flatMap((variable, index) =>
      random(5) ? [`init(${variable.name}) := ${valueFor(variable, random(3) ? [] : state.slice(0, index))};`] : [],
    ),
    ...derived.map((variable) => `d := ${valueFor(variable, state)};`),
    ...nexts(),
    ...rarely(8, () => `INIT ${condition(state)}`),
    ...rarely(8, () => `INVAR ${condition(state)} | ${condition(state)}`),
    ...rarely(4, () => `TRANS ${condition([...step, ...nextOf(variables)])} | ${condition(nextOf(variables))}`),
    ...[4, 6].flatMap((odds) => rarely(odds, () => `${pick(["FAIRNESS", "JUSTICE"])} ${condition(step, 0)}`)),
    ...[5, 8].flatMap((odds) => rarely(odds, () => `COMPASSION (${condition(step, 0)}, ${condition(step, 0)})`)),
    ...[ctl, ctl, ctl].map((make) => `CTLSPEC ${make()}`),
    ...[ltl, ltl, ltl].map((make) => `LTLSPEC ${make()}`),
    `INVARSPEC ${condition([...state, ...derived], 2)} | ${condition(state)}`,
    `INVARSPEC ${condition([...step, ...nextOf(variables)])} | ${condition(state)}`,
    ...["MIN", "MAX"].map((which) => `COMPUTE ${which} [${condition(state, 0)}, ${condition(state, 0)}]`),
    ...processes.flatMap((name) => [
      `MODULE ${name}_module(${parameters})`,
      "ASSIGN",
      ...nexts(),
      ...(random(3) ? ["FAIRNESS running"] : []),
    ]),
    "",
  ].join("\n");
}
