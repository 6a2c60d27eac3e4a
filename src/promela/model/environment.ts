import type { Catalogue } from "./catalogue.js";
import type { Constants } from "./constants.js";
import type { Names } from "./names.js";
import type { ProctypeTable } from "./remotes.js";
import type { TypeTable } from "./type-table.js";

/** Everything that gives a piece of syntax its meaning. */
export interface Environment {
  readonly catalogue: Catalogue;
  readonly constants: Constants;
  readonly types: TypeTable;
  readonly proctypes: ProctypeTable;
  readonly names: Names;
  /** Who evaluates it: a process, a property or trace that watches the processes, or nobody yet. */
  readonly subject: "process" | "observer" | "globals";
  /** Why `run` cannot be used here, as the end of "`run` cannot be used ...". */
  readonly runBan?: string;
  /** The quantity that is being resolved, if it must be a constant. */
  readonly constantFor?: string;
}

/** An earlier ban stands, since it covers more. */
export function banRun(environment: Environment, runBan: string): Environment {
  return environment.runBan ? environment : { ...environment, runBan };
}
