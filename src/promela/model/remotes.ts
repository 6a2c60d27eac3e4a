// How one part of a model names another process: `run P()`, `P@label` and `P:variable`.
import { refuse } from "../../text/diagnostic.js";
import { didYouMean } from "../../text/suggest.js";
import type { Name, Proctype } from "../syntax/tree.js";
import type { Catalogue } from "./catalogue.js";
import type { Initialiser, Reference } from "./model.js";
import { refuseDuplicate } from "./names.js";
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
  readonly watchedLabels: { readonly label: Name; readonly locations: number[] }[];
  /** Checks of the arguments of each `run`, which may come before the parameters are known. */
  readonly argumentChecks: ((parameters: readonly Member[]) => void)[];
}

export class ProctypeTable {
  private readonly entries = new Map<string, ProctypeEntry>();

  constructor(proctypes: readonly Proctype[]) {
    for (const [id, { name }] of proctypes.entries()) {
      const earlier = this.entries.get(name.text);
      if (earlier) refuseDuplicate(name.text === "init" ? "" : "the proctype ", name, earlier.name.span);
      this.entries.set(name.text, { id, name, locals: new Map(), watchedLabels: [], argumentChecks: [] });
    }
  }

  lookUp({ text, span }: Name): ProctypeEntry {
    return (
      this.entries.get(text) ??
      refuse("undeclared-proctype", span, `there is no proctype \`${text}\``, didYouMean(text, this.entries.keys()))
    );
  }
}

export function remotePid(proctype: ProctypeEntry, catalogue: Catalogue): Reference {
  const { span } = proctype.name;
  proctype.pidCopy ??= {
    variable: catalogue.addVariable({ path: [{ name: "_pid" }], type: BASIC_TYPES.pid, cells: 1, owner: proctype.id, span }),
    values: [{ kind: "pid" }],
    cyclic: false,
    statement: catalogue.addStatement(span, "_pid"),
  };
  return { variable: proctype.pidCopy.variable, subscripts: [] };
}

export function remoteLocal(proctype: ProctypeEntry, { text, span }: Name): Instance {
  return (
    proctype.locals.get(text) ??
    refuse(
      "undeclared-name",
      span,
      `\`${proctype.name.text}\` has no variable \`${text}\``,
      didYouMean(text, proctype.locals.keys()) ?? "a variable must be declared above any process that reads it",
    )
  );
}
