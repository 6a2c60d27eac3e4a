// From the syntax tree to the model.
import { type Checkpoint, ticker } from "../../text/checkpoint.js";
import { attempt, refuse } from "../../text/diagnostic.js";
import type { Span } from "../../text/source.js";
import type { Program, Unit } from "../syntax/tree.js";
import { Constants } from "./constants.js";
import { declareMtype, resolveMember, ScopeBuilder } from "./declarations.js";
import { Diagnostics } from "./diagnostics.js";
import { type Environment, insideUnit, type NameListener } from "./environment.js";
import { checkOptionCount, resolveFairness } from "./fairness.js";
import { Mark, markOf } from "./flow.js";
import { buildFlow } from "./flow-builder.js";
import { checkAtMost } from "./limits.js";
import { lint } from "./lint.js";
import { MAX_CHANNELS, MAX_PROCESSES, type Model, type Proctype, type Scope, type Trace, type Variable } from "./model.js";
import { Names } from "./names.js";
import { type ProctypeDraft, readProctype } from "./proctypes.js";
import { resolveProperties } from "./properties.js";
import { resolveQuery } from "./query.js";
import { ProctypeTable } from "./remotes.js";
import { findScratch } from "./scratch.js";
import { ModelTables } from "./tables.js";
import { buildTrace } from "./trace.js";
import { TypeTable } from "./type-table.js";
import { leavesOf } from "./types.js";

/** A model whose names are resolved, before its proctypes have automata. */
interface Resolved extends Pick<Model, "globals" | "properties" | "fairness" | "trace" | "query"> {
  readonly drafts: readonly ProctypeDraft[];
  /** The flat variables of each `hidden` declarator. */
  readonly hidden: Variable[][];
}

/** Throws a `ModelError` with the model's errors. Those of the model as a whole are sought only if its parts have none. */
export function buildModel(program: Program, checkpoint: Checkpoint = () => {}): Model {
  const diagnostics = new Diagnostics();
  for (const { code, span, message, hint } of program.warnings) diagnostics.warn(code, span, message, hint);
  const environment = globalEnvironment(diagnostics, checkpoint);
  const resolved = diagnostics.collect(() => resolveUnits(program.units, environment));
  return diagnostics.collect(() => finishModel(resolved, program.span, environment, checkpoint));
}

/** Tells the listener what each name means, passing over errors. */
export function resolveNames(units: readonly Unit[], listener: NameListener): void {
  attempt(() => resolveUnits(units, { ...globalEnvironment(new Diagnostics(true)), listener }));
}

function globalEnvironment(diagnostics: Diagnostics, checkpoint?: Checkpoint): Environment {
  return {
    diagnostics,
    tables: new ModelTables(ticker(checkpoint)),
    constants: new Constants(),
    types: new TypeTable(diagnostics),
    proctypes: new ProctypeTable(diagnostics),
    names: new Names(),
    subject: "globals",
    runBan: "outside a process",
  };
}

/** Declarations are read in the order of the text. Properties and the trace come last, so they see every global. */
function resolveUnits(units: readonly Unit[], environment: Environment): Resolved {
  const { diagnostics, proctypes, types } = environment;
  const globals = new ScopeBuilder();
  const drafts: ProctypeDraft[] = [];
  const hidden: Variable[][] = [];
  const read = (unit: Unit): void => {
    const entry = unit.kind === "proctype" && proctypes.entries.get(unit);
    if (entry) drafts.push(readProctype(unit, entry, environment));
    else if (unit.kind === "mtype") declareMtype(unit, environment);
    else if (unit.kind === "typedef") {
      const inner = insideUnit(unit, environment);
      const fields = unit.fields.flatMap((field) => field.declarators.map((part) => resolveMember("field", field, part, inner)));
      types.declareStructure(unit.name, fields);
    } else if (unit.kind === "declaration") {
      for (const instance of globals.declare(unit, environment))
        if (unit.visibility === "hidden") hidden.push(leavesOf(instance).map(({ variable }) => variable));
    }
  };
  for (const unit of units) if (unit.kind === "proctype") diagnostics.recover(() => proctypes.declare(unit));
  for (const unit of units) diagnostics.recover(() => read(unit));

  const observer: Environment = { ...environment, subject: "observer" };
  const properties = resolveProperties(units, observer);
  const fairness = resolveFairness(units, observer);
  const query = resolveQuery(units, observer);
  const traces = units.flatMap((unit) => (unit.kind === "trace" || unit.kind === "notrace" ? [unit] : []));
  if (traces[1]) diagnostics.error("duplicate-name", traces[1].span, "a model can have only one `trace` or `notrace`");
  const [trace] = traces.map((unit) => resolveTrace(unit, observer));
  for (const draft of drafts) draft.checkUses();
  return { globals: globals.finish(), drafts, hidden, properties, fairness, trace, query };
}

function resolveTrace(unit: Extract<Unit, { kind: Trace["kind"] }>, environment: Environment): Trace | undefined {
  const flow = buildFlow(unit.body, { kind: "trace", title: `this \`${unit.kind}\`` }, insideUnit(unit, environment));
  for (const { name } of [...flow.labels.values()].flat()) {
    if ((markOf(name.text) & (Mark.accept | Mark.progress)) === 0) continue;
    const message = `\`${name.text}\` has no effect, since no check looks for cycles of a \`${unit.kind}\``;
    environment.diagnostics.warn("label-in-trace", name.span, message, "put the label in a process, or write an `ltl` formula");
  }
  return environment.diagnostics.hasErrors ? undefined : buildTrace(unit.kind, unit.span, flow);
}

function finishModel(
  { drafts, hidden, ...parts }: Resolved,
  start: Span,
  environment: Environment,
  checkpoint: Checkpoint,
): Model {
  const { tables, constants, diagnostics } = environment;
  const proctypes = drafts.map((draft) => draft.finish());
  diagnostics.recover(() => constants.checkUnchanged(proctypes));
  const initialProcesses = proctypes.flatMap((proctype) => new Array<Proctype>(drafts[proctype.id].instances).fill(proctype));
  checkInitialState(initialProcesses, parts.globals, proctypes[0]?.span ?? start);

  const firstMoves = initialProcesses.map(({ name, span }) => tables.addStatement(span, name));
  const { variables, channelTypes, statements, conditions, fairOptions } = tables;
  checkOptionCount(fairOptions);
  const lists = { variables, channelTypes, statements, conditions, fairOptions };
  const model = { ...parts, ...lists, proctypes, initialProcesses, firstMoves, scratch: [], warnings: [], checkpoint };
  lint(model, environment);
  const scratch = findScratch(hidden, model, environment);
  return { ...model, scratch, warnings: [...diagnostics.warnings.values()] };
}

function checkInitialState(processes: readonly Proctype[], globals: Scope, fallback: Span): void {
  if (processes.length === 0) {
    const hint = "write `active proctype`, or add an `init` that starts processes with `run`";
    refuse("no-process", fallback, "this model starts no process, so there is nothing to run", hint);
  }
  const { length } = processes;
  checkAtMost(MAX_PROCESSES, length, processes[MAX_PROCESSES]?.span ?? fallback, `the model starts ${length} processes`);
  let channels = globals.channels.length;
  for (const { locals, span } of processes) {
    channels += locals.channels.length;
    if (channels > MAX_CHANNELS)
      refuse("limit-exceeded", span, `the model starts with more channels than the limit of ${MAX_CHANNELS}`);
  }
}
