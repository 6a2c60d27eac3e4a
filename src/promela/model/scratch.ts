// Decides which `hidden` globals can really be left out of the stored states.
// One can if it is dead in every state that may be stored: each process writes it before any read that matters.
import type { Environment } from "./environment.js";
import { Liveness, readBy } from "./liveness.js";
import type { Action, Expression, Model, Variable } from "./model.js";
import { expressionsOf, withOperands } from "./traverse.js";

/** `declarations` holds the flat variables of each hidden declarator. Those that must stay in the state draw a warning. */
export function findScratch(declarations: Variable[][], model: Model, { tables, diagnostics }: Environment): Variable[] {
  if (declarations.length === 0) return [];
  const liveness = new Liveness(model, new Set(declarations.flat()), significantReads);
  return declarations.flatMap((variables) => {
    const scratch = variables.filter((variable) => {
      tables.tick(model.statements.length);
      return !liveness.mattersInStoredState(variable);
    });
    if (scratch.length < variables.length) {
      const [{ span, path }] = variables;
      const message = `\`${path[0].name}\` stays in the state although it is \`hidden\`, since its value may matter from one step to the next`;
      const hint = "leaving it out could hide errors; set it before reading it, in the same `d_step`";
      diagnostics.warn("hidden-kept", span, message, hint);
    }
    return scratch;
  });
}

/** Whether evaluating it can neither fail nor start a process, whatever the variables hold. */
function isHarmless(expression: Expression): boolean {
  return withOperands([expression]).every((part) => {
    if (part.kind === "variable") {
      return part.reference.subscripts.every(
        ({ index, length }) => index.kind === "constant" && index.value >= 0 && index.value < length,
      );
    }
    if (part.kind === "binary" && (part.operator === "/" || part.operator === "%"))
      return part.right.kind === "constant" && part.right.value !== 0;
    return ["constant", "unary", "binary", "conditional", "pid"].includes(part.kind);
  });
}

/** Leaves out what is only printed, or only used to update itself. */
function significantReads(action: Action): Variable[] {
  const expressions = expressionsOf(action);
  if (action.kind === "print") return readBy(expressions.filter((expression) => !isHarmless(expression)));
  if (action.kind !== "assign" || !isHarmless(action.value)) return readBy(expressions);
  const { variable, subscripts } = action.target;
  return [...readBy(subscripts.map(({ index }) => index)), ...readBy([action.value]).filter((read) => read !== variable)];
}
