// Resolves references to other processes: `run P()`, `P@label` and `P:variable`.
import { didYouMean } from "../../text/suggest.js";
import type { Name, Proctype } from "../syntax/tree.js";
import type { Diagnostics } from "./diagnostics.js";
import type { FairOption, Initialiser, Reference } from "./model.js";
import { refuseDuplicate } from "./names.js";
import type { ModelTables } from "./tables.js";
import { BASIC_TYPES, type Instance, type Member } from "./types.js";

/** What is known of a proctype from outside. It fills up as the model is read. */
export interface ProctypeEntry {
  readonly id: number;
  readonly name: Name;
  /** The outermost local of each name. */
  readonly locals: Map<string, Instance>;
  /** A local that holds the process's own pid, made for the first `P:_pid`. Being constant, it adds no states. */
  pidCopy?: Initialiser;
  /** Each `P@label`. Its locations are filled in once the automaton exists. */
  readonly remoteLabels: { readonly label: Name; readonly locations: number[] }[];
  /** Each `weak P@label` and `strong P@label`. */
  readonly fairLabels: { readonly label: Name; readonly option: Omit<FairOption, "statements"> }[];
  /** Checks of the arguments of each `run`, which may come before the parameters are known. */
  readonly argumentChecks: ((parameters: readonly Member[]) => void)[];
}

export class ProctypeTable {
  readonly entries = new Map<Proctype, ProctypeEntry>();
  private readonly byName = new Map<string, ProctypeEntry>();

  constructor(private readonly diagnostics: Diagnostics) {}

  declare(proctype: Proctype): void {
    const { name } = proctype;
    const entry = { id: this.entries.size, name, locals: new Map(), remoteLabels: [], fairLabels: [], argumentChecks: [] };
    this.entries.set(proctype, entry);
    const earlier = this.byName.get(name.text);
    // The uses of a duplicate name go to an entry that nothing checks, since they could mean either proctype.
    this.byName.set(name.text, earlier ? { ...earlier, remoteLabels: [], fairLabels: [], argumentChecks: [] } : entry);
    if (earlier) refuseDuplicate(name.text === "init" ? "" : "the proctype ", name, earlier.name.span);
  }

  lookUp(name: Name): ProctypeEntry {
    const hint = () => didYouMean(name.text, this.byName.keys());
    const message = `there is no proctype \`${name.text}\``;
    return this.byName.get(name.text) ?? this.diagnostics.refuseUndeclared("undeclared-proctype", name, message, hint);
  }
}

export function remotePid(proctype: ProctypeEntry, tables: ModelTables): Reference {
  const { span } = proctype.name;
  proctype.pidCopy ??= {
    variable: tables.addVariable({ path: [{ name: "_pid" }], type: BASIC_TYPES.pid, cells: 1, owner: proctype.id, span }),
    values: [{ kind: "pid" }],
    cyclic: false,
    statement: tables.addStatement(span, "_pid"),
  };
  return { variable: proctype.pidCopy.variable, subscripts: [] };
}

export function remoteLocal({ locals, name: owner }: ProctypeEntry, name: Name, diagnostics: Diagnostics): Instance {
  const message = `\`${owner.text}\` has no variable \`${name.text}\``;
  const hint = () => didYouMean(name.text, locals.keys()) ?? "a variable must be declared above any process that reads it";
  return locals.get(name.text) ?? diagnostics.refuseUndeclared("undeclared-name", name, message, hint);
}
