// Resolves a proctype's body at once, and builds its automaton once the whole model has been read.
import type { Declaration, Proctype as ProctypeSyntax } from "../syntax/tree.js";
import { buildAutomaton } from "./automaton.js";
import { resolveMember, ScopeBuilder } from "./declarations.js";
import { banRun, type Environment, insideUnit } from "./environment.js";
import { checkFieldCount, constantIn, resolveExpression, resolvePriority } from "./expressions.js";
import { buildFlow } from "./flow-builder.js";
import { labelsNamed } from "./labels.js";
import { type Exclusive, MAX_PROCESSES, type Proctype } from "./model.js";
import type { ProctypeEntry } from "./remotes.js";
import { cellCount, cellsOf, type Instance, placeOf } from "./types.js";

export interface ProctypeDraft {
  readonly instances: number;
  /** Checks each `run` and remote label that names it. Must wait until the whole model has been read. */
  checkUses(): void;
  /** Must wait too, since a jump becomes a step if a remote reference names its label. */
  finish(): Proctype;
}

export function readProctype(syntax: ProctypeSyntax, entry: ProctypeEntry, globals: Environment): ProctypeDraft {
  const { name, span, active } = syntax;
  const { diagnostics, listener } = globals;
  const title = `\`${name.text}\``;
  const environment: Environment = { ...insideUnit(syntax, globals), subject: "process", runBan: undefined };
  const instances = active ? constantIn(0, MAX_PROCESSES, active, globals, "the number of active processes") : 0;
  const priority = resolvePriority(syntax.priority, globals);
  const locals = new ScopeBuilder(entry);
  const parameters = syntax.parameters.flatMap((declaration) => declareParameters(declaration, locals, environment));
  const members = parameters.map(({ member }) => member);
  const cells = members.reduce((sum, member) => sum + cellCount(member), 0);
  diagnostics.recover(() => checkFieldCount(cells, name.span));
  const clause = syntax.provided;
  const provided = clause && diagnostics.recover(() => resolveExpression(clause, banRun(environment, "in a `provided` clause")));
  const exclusives: Exclusive[] = [];
  const flow = buildFlow(syntax.body, { kind: "process", title, locals, exclusives }, environment);

  return {
    instances,
    checkUses() {
      for (const check of entry.argumentChecks) diagnostics.recover(() => check(members));
      for (const { label } of [...entry.remoteLabels, ...entry.fairLabels])
        for (const { name } of labelsNamed(flow.labels, label, title, environment)) listener?.used(label, name.span);
    },
    finish: () => ({
      id: entry.id,
      name: name.text,
      span,
      locals: locals.finish(),
      parameters: parameters.flatMap((parameter) => cellsOf(placeOf(parameter))),
      provided,
      exclusives,
      priority,
      deterministic: syntax.deterministic,
      ...buildAutomaton(flow, globals, entry),
    }),
  };
}

function declareParameters(declaration: Declaration, locals: ScopeBuilder, environment: Environment): Instance[] {
  return declaration.declarators.map((declarator) => {
    const span = declarator.initialiser?.span;
    const hint = "it gets its value from `run`";
    if (span) environment.diagnostics.error("misplaced", span, "a parameter cannot have an initial value", hint);
    return locals.allocate(resolveMember("parameter", declaration, declarator, environment), environment);
  });
}
