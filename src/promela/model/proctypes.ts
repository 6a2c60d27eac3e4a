// Reads a proctype: first its text, and once the whole model is known, its automaton.
import { refuse } from "../../text/diagnostic.js";
import type { Declaration, Proctype as ProctypeSyntax } from "../syntax/tree.js";
import { buildAutomaton } from "./automaton.js";
import { resolveMember, ScopeBuilder } from "./declarations.js";
import { banRun, type Environment } from "./environment.js";
import { checkFieldCount, constantBetween, resolveExpression, resolvePriority } from "./expressions.js";
import { buildFlow } from "./flow-builder.js";
import { type Exclusive, MAX_PROCESSES, type Proctype } from "./model.js";
import { cellCount, cellsOf, type Instance, placeOf } from "./types.js";

export interface ProctypeDraft {
  readonly instances: number;
  /** Must wait until every `run` and remote reference has been read, since a watched jump becomes a step. */
  finish(): Proctype;
}

export function readProctype(syntax: ProctypeSyntax, globals: Environment): ProctypeDraft {
  const { name, span, active } = syntax;
  const entry = globals.proctypes.lookUp(name);
  const environment: Environment = { ...globals, names: globals.names.nested(), subject: "process", runBan: undefined };
  const instances = active ? constantBetween(0, MAX_PROCESSES, active, globals, "the number of active processes") : 0;
  const priority = resolvePriority(syntax.priority, globals);
  const locals = new ScopeBuilder(entry);
  const parameters = syntax.parameters.flatMap((declaration) => declareParameters(declaration, locals, environment));
  const members = parameters.map(({ member }) => member);
  checkFieldCount(
    members.reduce((sum, member) => sum + cellCount(member), 0),
    name.span,
  );
  const provided = syntax.provided && resolveExpression(syntax.provided, banRun(environment, "in a `provided` clause"));
  const exclusives: Exclusive[] = [];
  const flow = buildFlow(syntax.body, { kind: "process", title: `\`${name.text}\``, locals, exclusives }, environment);

  const finish = (): Proctype => {
    for (const check of entry.argumentChecks) check(members);
    return {
      id: entry.id,
      name: name.text,
      span,
      locals: locals.finish(),
      parameters: parameters.flatMap((parameter) => cellsOf(placeOf(parameter))),
      provided,
      exclusives,
      priority,
      deterministic: syntax.deterministic,
      ...buildAutomaton(flow, globals.catalogue, entry),
    };
  };
  return { instances, finish };
}

function declareParameters(declaration: Declaration, locals: ScopeBuilder, environment: Environment): Instance[] {
  return declaration.declarators.map((declarator) => {
    if (declarator.initialiser) {
      refuse(
        "misplaced",
        declarator.initialiser.span,
        "a parameter cannot have an initial value",
        "it gets its value from `run`",
      );
    }
    return locals.allocate(resolveMember(declaration, declarator, environment), environment);
  });
}
