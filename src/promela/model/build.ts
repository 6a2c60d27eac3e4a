// From the syntax tree to the model.
import { type Checkpoint, ticker } from "../../text/checkpoint.js";
import { refuse } from "../../text/diagnostic.js";
import type { Span } from "../../text/source.js";
import type { Program, Unit } from "../syntax/tree.js";
import { Catalogue } from "./catalogue.js";
import { Constants } from "./constants.js";
import { resolveMember, ScopeBuilder } from "./declarations.js";
import type { Environment } from "./environment.js";
import { Mark, markOf } from "./flow.js";
import { buildFlow } from "./flow-builder.js";
import { MAX_CHANNELS, MAX_PROCESSES, type Model, type Proctype, type Scope, type Trace, type Variable } from "./model.js";
import { Names } from "./names.js";
import { type ProctypeDraft, readProctype } from "./proctypes.js";
import { resolveFairness, resolveProperties } from "./properties.js";
import { ProctypeTable } from "./remotes.js";
import { findScratch } from "./scratch.js";
import { buildTrace } from "./trace.js";
import { warnOfTraps } from "./traps.js";
import { TypeTable } from "./type-table.js";
import { leavesOf } from "./types.js";

/** Throws a `ModelError` at the first mistake. */
export function buildModel(program: Program, checkpoint?: Checkpoint): Model {
  const { units } = program;
  const catalogue = new Catalogue(ticker(checkpoint));
  for (const { code, span, message, hint = "" } of program.warnings) catalogue.warn(code, span, message, hint);
  const environment: Environment = {
    catalogue,
    constants: new Constants(),
    types: new TypeTable(),
    proctypes: new ProctypeTable(units.filter((unit) => unit.kind === "proctype")),
    names: new Names(),
    subject: "globals",
    runBan: "outside a process",
  };
  const { globals, drafts, hidden } = readDeclarations(units, environment);

  const observer: Environment = { ...environment, subject: "observer" };
  const properties = resolveProperties(units, observer);
  const fairness = resolveFairness(units, observer);
  const trace = resolveTrace(units, observer);
  const proctypes = drafts.map((draft) => draft.finish());
  environment.constants.checkUnchanged(proctypes);
  const initialProcesses = proctypes.flatMap((proctype) => new Array<Proctype>(drafts[proctype.id].instances).fill(proctype));
  checkInitialState(initialProcesses, globals, proctypes[0]?.span ?? program.span);

  const firstMoves = initialProcesses.map(({ name, span }) => catalogue.addStatement(span, name));
  const { variables, channelTypes, statements, conditions, warnings } = catalogue;
  const model = {
    globals,
    proctypes,
    initialProcesses,
    properties,
    fairness,
    conditions,
    firstMoves,
    trace,
    variables,
    channelTypes,
    statements,
    warnings,
    scratch: [],
  };
  warnOfTraps(model, catalogue);
  return { ...model, scratch: findScratch(hidden, model, catalogue) };
}

/** Everything that must be read in the order of the text, since a name is declared before its use. */
function readDeclarations(
  units: readonly Unit[],
  environment: Environment,
): { globals: Scope; drafts: ProctypeDraft[]; hidden: Variable[][] } {
  const globals = new ScopeBuilder();
  const drafts: ProctypeDraft[] = [];
  const hidden: Variable[][] = [];
  for (const unit of units) {
    switch (unit.kind) {
      case "declaration":
        for (const instance of globals.declare(unit, environment)) {
          if (unit.visibility === "hidden") hidden.push(leavesOf(instance).map(({ variable }) => variable));
        }
        break;
      case "mtype":
        environment.types.declareMtype(unit, environment.names);
        break;
      case "typedef": {
        const fields = unit.fields.flatMap((field) =>
          field.declarators.map((declarator) => resolveMember(field, declarator, environment)),
        );
        environment.types.declareStructure(unit.name, fields);
        break;
      }
      case "proctype":
        drafts.push(readProctype(unit, environment));
        break;
      case "ltl":
      case "ctl":
      case "fairness":
      case "never":
      case "trace":
      case "notrace":
        break;
    }
  }
  return { globals: globals.finish(), drafts, hidden };
}

function resolveTrace(units: readonly Unit[], environment: Environment): Trace | undefined {
  const [unit, second] = units.flatMap((unit) => (unit.kind === "trace" || unit.kind === "notrace" ? [unit] : []));
  if (second) refuse("duplicate-name", second.span, "a model can have only one `trace` or `notrace`");
  if (!unit) return undefined;
  const flow = buildFlow(unit.body, { kind: "trace", title: `this \`${unit.kind}\`` }, environment);
  for (const { name } of [...flow.labels.values()].flat()) {
    if ((markOf(name.text) & (Mark.accept | Mark.progress)) === 0) continue;
    const message = `\`${name.text}\` has no effect, since no check looks for cycles of a \`${unit.kind}\``;
    environment.catalogue.warn("label-in-trace", name.span, message, "put the label in a process, or write an `ltl` formula");
  }
  return buildTrace(unit.kind, unit.span, flow);
}

function checkInitialState(processes: readonly Proctype[], globals: Scope, fallback: Span): void {
  if (processes.length === 0) {
    const hint = "write `active proctype`, or add an `init` that starts processes with `run`";
    refuse("no-process", fallback, "this model starts no process, so there is nothing to run", hint);
  }
  if (processes.length > MAX_PROCESSES) {
    const message = `the model starts ${processes.length} processes, but the limit is ${MAX_PROCESSES}`;
    refuse("limit-exceeded", processes[MAX_PROCESSES].span, message);
  }
  let channels = globals.channels.length;
  for (const { locals, span } of processes) {
    channels += locals.channels.length;
    if (channels > MAX_CHANNELS)
      refuse("limit-exceeded", span, `the model starts with more channels than the limit of ${MAX_CHANNELS}`);
  }
}
